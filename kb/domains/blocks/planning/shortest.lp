% Shortest plans without time steps. A misplaced block either goes straight to its place or waits on the table.
% The order of moves must have no cycle, so the fewest waits give the fewest moves.
% In:  on(B,Place) now, goal(on(B,Place)).
% Out: target(B,Place), waits(B), before(Event,Event), where an event is leave(B) or arrive(B).

wanted(B,P) :- goal(on(B,P)).

% A block must move if it is in the wrong place, takes another's place, or stands on one that must move.
misplaced(B) :- on(B,P), wanted(B,Q), P != Q.
misplaced(B) :- on(B,P), wanted(C,P), B != C, P != table.
misplaced(B) :- on(B,P), misplaced(P).

target(B,P) :- misplaced(B), wanted(B,P).
target(B,table) :- misplaced(B), not wanted(B,_).

{ waits(B) } :- target(B,P), P != table, not on(B,table).
departure(B, leave(B)) :- waits(B).
departure(B, arrive(B)) :- misplaced(B), not waits(B).

before(leave(B), arrive(B)) :- waits(B).
% A block is uncovered before it moves.
before(E,F) :- on(U,B), departure(U,E), departure(B,F).
% Its place is vacated, and is itself in place, before it arrives.
before(E, arrive(B)) :- target(B,P), P != table, on(U,P), U != B, departure(U,E).
before(arrive(P), arrive(B)) :- target(B,P), misplaced(P).

#edge (E,F) : before(E,F).
#minimize { 1,B : waits(B) }.

#show target/2. #show waits/1. #show before/2.
