% The blocks world: its scenes and moves.
% In:  block(B), colour(B,C), on(B,Place), and perhaps place(Base,N): see order.lp.
% Out: option/2, invalid/1, action/2, possible/1, initiates/2, excuse/2, alias/2.

#show block/1. #show colour/2. #show on/2. #show place/2.

place(table).
place(B) :- block(B).

% Each block stands on one place.
option(under(B), on(B,P)) :- block(B), place(P), B != P.

supported(table).
supported(B) :- on(B,P), supported(P).
invalid((B, " is not supported by the table")) :- block(B), not supported(B).
invalid(("two blocks are on ", B)) :- block(B), 2 { on(_,B) }.

covered(B) :- on(_,B), block(B).
clear(P) :- place(P), not covered(P).

% One move: put a clear block on a clear place.
spoken(table, "the table").
spoken(B, B) :- block(B).
action(stack(B,P), ("put ", B, " on ", Place)) :- block(B), spoken(P,Place), B != P.
possible(stack(B,P)) :- block(B), clear(B), clear(P), B != P, not on(B,P).
initiates(stack(B,P), on(B,P)) :- block(B), place(P), B != P.

excuse(stack(B,P), (B, " is already on ", Place)) :- on(B,P), spoken(P,Place).
excuse(stack(B,P), (B, " is under ", Upper)) :- on(Upper,B), block(B), place(P), not on(B,P).
excuse(stack(B,P), (Upper, " is already on ", P)) :- on(Upper,P), block(P), block(B), B != Upper.

alias(B, C) :- colour(B,C).
alias(table, ("floor"; "ground"; "down")).
