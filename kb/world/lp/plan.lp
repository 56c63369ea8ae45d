% A plan of a given length, in any domain. The domain and the Event Calculus get the time as a last argument.
% In:  _length(N), holdsAt(Fluent,0,0), _goal(Fluent), _slack(Number of goals that may stay unmet).
% Out: _step(Time,Move), _end(Fluent).

_context(0..N-1) :- _length(N).
holdsAt(F,0,T+1) :- holdsAt(F,1,T).

1 { _step(T,M) : legal(M,T) } 1 :- _context(T).
happens(M,T) :- _step(T,M).

_end(F) :- holdsAt(F,0,N), _length(N).
:- _slack(K), #count { F : _goal(F), not _end(F) } > K.

#show _step/2. #show _end/1.
