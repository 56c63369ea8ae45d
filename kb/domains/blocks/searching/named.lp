% Every scene of up to so many blocks, where it matters which block is which.
% In:  palette(C), _first(B), _after(B,A), _named(B).
% Out: block(B), colour(B,C), on(B,Place).

% A block that a rule names may be absent. The others come in order.
{ block(B) } :- _named(B).
{ block(B) } :- _after(B,A), _named(A).
{ block(B) } :- _after(B,A), block(A).
:- not block(_).

1 { on(B,table); on(B,A) : block(A), A != B } 1 :- block(B).
:- block(A), 2 { on(_,A) }.
#edge (B,A) : on(B,A).

1 { colour(B,C) : palette(C) } 1 :- block(B).
