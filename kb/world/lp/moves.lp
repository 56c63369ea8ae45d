% What is true of moves in every domain.
% In:  option(Slot,Fluent), possible(Move), forbidden(Move), initiates(Move,Fluent), _aim(Fluent).
% Out: legal(Move), clipped(Fluent), _harmless(Move).

legal(M) :- possible(M), not forbidden(M).

% A slot holds one option at a time, so filling it ends the option that was there.
_refilled(S) :- takesEffect(M), initiates(M,F), option(S,F).
clipped(F) :- _refilled(S), option(S,F).

% A move is harmless if it undoes none of the goals.
_spoils(M) :- _aim(F), option(S,F), option(S,G), F != G, initiates(M,G).
_spoils(M) :- _aim(F), terminates(M,F).
_harmless(M) :- legal(M), not _spoils(M).
