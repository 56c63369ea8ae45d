% Every valid way to arrange a scene's things.
% In:  option(Slot,Fluent), invalid(Reason), _aim(Fluent), _shun(Fluent).
% Out: holdsAt(Fluent,0).

1 { holdsAt(F,0) : option(S,F) } 1 :- option(S,_).
:- invalid(_).
:- _aim(F), not holdsAt(F,0).
:- _shun(F), holdsAt(F,0).
