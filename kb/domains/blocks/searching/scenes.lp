% Every scene of up to so many blocks. They are named in reading order, so that each scene comes just once.
% In:  palette(C), _first(B), _after(B,A).
% Out: block(B), colour(B,C), on(B,Place).

block(B) :- _first(B).
{ block(B) } :- _after(B,A), block(A).

% A block stands on the one before it, or starts the next tower.
{ on(B,A) } :- _after(B,A), block(B).
on(B,table) :- block(B), not on(B,A) : _after(B,A).

1 { colour(B,C) : palette(C) } 1 :- block(B).
