% A small working domain: each item goes on one shelf. The things are in things.toml.

% The predicates that make up a scene.
#show item/1. #show shelf/1. #show trait/3. #show stored/2.

% What can vary: in a valid scene, each slot has exactly one of its options.
option(place(I), stored(I,S)) :- item(I), shelf(S).
invalid(("the ", S, " shelf is overloaded")) :- shelf(S), 5 { stored(I,S) : item(I) }.

% Moves, and how they are said.
action(put(I,S), ("put ", I, " on ", S)) :- item(I), shelf(S).
possible(put(I,S)) :- item(I), shelf(S), not stored(I,S), { stored(J,S) : item(J) } 3.
initiates(put(I,S), stored(I,S)) :- item(I), shelf(S).

% The kinds of thing that words are about: a weight, a singular and a plural.
kind(shelf, 60, "shelf", "shelves").
thing(shelf, S) :- shelf(S).
kind(item, 40, "item", "items").
thing(item, I) :- item(I).

% Features: a weight and a wording that starts with a verb, then the rule that derives each.
number(shelf, items, 10, "holds # item(s)").
compared(shelf, items, 2, "number of items").
value(S, items, N) :- shelf(S), N = #count { I : stored(I,S) }.

number(shelf, itemsThat(V), 10, ("holds # ", V, " item(s)")) :- trait(_,_,V).
value(S, itemsThat(V), N) :- shelf(S), trait(_,_,V), N = #count { I : stored(I,S), trait(I,_,V) }.

property(item, is(V), 10, ("is ", V)) :- trait(_,_,V).
has(I, is(V)) :- trait(I,_,V).

property(item, on(S), 10, ("is on the ", S, " shelf")) :- shelf(S).
has(I, on(S)) :- stored(I,S).

% The drawing: a row, a column and a text.
cell(S, "", I) :- stored(I,S).
