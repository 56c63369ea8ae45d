% What every valid scene has, beside its domain's own conditions.
% In:  option(Slot,Fluent), holdsAt(Fluent,0).
% Out: invalid(Reason).

_slot(S) :- option(S,_).
invalid(("nothing is chosen for ", S)) :- _slot(S), not holdsAt(F,0) : option(S,F).
invalid(("more than one thing is chosen for ", S)) :- _slot(S), 2 { holdsAt(F,0) : option(S,F) }.
invalid((F, " is not possible here")) :- holdsAt(F,0), not option(_,F).
