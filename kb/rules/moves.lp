% What is true of moves in every domain.
% In:  option(Slot,Fluent), possible(Move), forbidden(Move), initiates(Move,Fluent), aim(Fluent).
% Out: legal(Move), clipped(Fluent), harmless(Move).

legal(M) :- possible(M), not forbidden(M).

% A slot holds one option at a time, so filling it ends the option that was there.
refilled(S) :- takesEffect(M), initiates(M,F), option(S,F).
clipped(F) :- refilled(S), option(S,F).

% A move is harmless if it undoes none of the goals.
spoils(M) :- aim(F), option(S,F), option(S,G), F != G, initiates(M,G).
spoils(M) :- aim(F), terminates(M,F).
harmless(M) :- legal(M), not spoils(M).
