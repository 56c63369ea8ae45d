% A garden: six plants in three beds, with at most three plants to a bed.
% Written from docs/domains.md alone.

#show plant/1. #show bed/1. #show sort/2. #show tall/1. #show sunny/1. #show grows/2.

% What never changes.
sort(rose,flower). sort(tulip,flower). sort(basil,herb). sort(mint,herb).
sort(bean,vegetable). sort(leek,vegetable).
plant(P) :- sort(P,_).
tall(rose). tall(bean).
bed(north). bed(middle). bed(south).
sunny(south).

% Each plant grows in one bed, and no bed is overfull.
option(P, grows(P,B)) :- plant(P), bed(B).
load(B,N) :- bed(B), N = #count { P : grows(P,B) }.
invalid(("the ", B, " bed has more than 3 plants")) :- load(B,N), N > 3.

% A plant can move to another bed that has room.
action(replant(P,B), ("move ", P, " to ", B)) :- plant(P), bed(B).
possible(replant(P,B)) :- plant(P), load(B,N), N < 3, not grows(P,B).
initiates(replant(P,B), grows(P,B)) :- plant(P), bed(B).
excuse(replant(P,B), ("the ", B, " bed is full")) :- plant(P), load(B,3), not grows(P,B).

% What can be said of a bed.
kind(bed, 50, "bed", "beds").
thing(bed,B) :- bed(B).
property(bed, sunny, 20, "is sunny").
has(B,sunny) :- sunny(B).
number(bed, plants, 40, "holds # plant(s)").
value(B,plants,N) :- load(B,N).
number(bed, count(S), 40, ("holds # ", S, "(s)")) :- sort(_,S).
value(B,count(S),N) :- bed(B), sort(_,S), N = #count { P : grows(P,B), sort(P,S) }.
extremes(bed, plants, 10, "is the fullest", "is the emptiest").

% What can be said of a plant.
kind(plant, 50, "plant", "plants").
thing(plant,P) :- plant(P).
property(plant, is(S), 40, ("is a ", S)) :- sort(_,S).
has(P,is(S)) :- sort(P,S).
property(plant, tall, 20, "is tall").
has(P,tall) :- tall(P).
property(plant, lit, 30, "gets the sun").
has(P,lit) :- grows(P,B), sunny(B).
compared(plant, place, 10, "bed").
value(P,place,B) :- grows(P,B).
