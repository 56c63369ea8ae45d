% Every scene of up to so many blocks, where it matters which some of them are.
% In:  palette(C), _named(B), _ordered(Size); and for the other blocks _first(B) and _after(B,A).
% Out: block(B), colour(B,C), on(B,Place), and if _ordered, place(Base,N).

{ block(B) } :- _named(B).
{ block(B) } :- _first(B).
{ block(B) } :- _after(B,A), block(A).
:- not block(_).

% The other blocks are alike, so those that stand on each other can be named in order.
_mayRest(B,A) :- _after(B,A).
_mayRest(B,A) :- block(B), _named(A), A != B.
_mayRest(B,A) :- _named(B), block(A), A != B.
1 { on(B,table); on(B,A) : _mayRest(B,A), block(A) } 1 :- block(B).
:- block(A), 2 { on(_,A) }.
#edge (B,A) : on(B,A).

1 { colour(B,C) : palette(C) } 1 :- block(B).

1 { place(B,1..Size) } 1 :- on(B,table), _ordered(Size).
:- place(A,N), place(B,N), A < B.
:- place(_,N), N > 1, not place(_,N-1).
