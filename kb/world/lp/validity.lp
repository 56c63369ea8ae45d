% What every valid scene has, beside its domain's own conditions.
% In:  option(Slot,Fluent), holdsAt(Fluent,0).
% Out: invalid(Reason), and _stray(Reason) for a fault that is the likely cause of any others.

_slot(S) :- option(S,_).
_empty(S) :- _slot(S), not holdsAt(F,0) : option(S,F).
invalid(("it has nothing for ", S, ", such as ", First)) :- _empty(S), First = #min { F : option(S,F) }.
invalid(("more than one thing is chosen for ", S)) :- _slot(S), 2 { holdsAt(F,0) : option(S,F) }.
_stray((F, " is not possible with these things")) :- holdsAt(F,0), not option(_,F).
