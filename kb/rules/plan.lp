% A plan of a given length, in any domain. The domain and the Event Calculus get the time as a last argument.
% In:  length(N), start(Fluent), goal(Fluent), slack(Number of goals that may stay unmet).
% Out: step(Time,Move).

context(0..N-1) :- length(N).
holdsAt(F,0,0) :- start(F).
holdsAt(F,0,T+1) :- holdsAt(F,1,T).

1 { step(T,M) : legal(M,T) } 1 :- context(T).
happens(M,T) :- step(T,M).

:- length(N), slack(K), #count { F : goal(F), not holdsAt(F,0,N) } > K.

#show step/2.
