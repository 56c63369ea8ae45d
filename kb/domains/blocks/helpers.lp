% What the paper's agent can ask about, and how it sees a scene.
% In:  the scene; level/2 from features.lp.
% Out: direction/2, opposite/2, advances/2, wish/2, usual/1, observed/1, outline/2.

direction(lower, "Should it be lower?").
direction(higher, "Should it be higher?").
opposite(lower,higher; higher,lower).

% Counting levels from the table keeps the ground program small.
reached(N) :- level(_,N).
summit(B) :- level(B,N), not reached(N+1).

advances(stack(B,table), lower) :- block(B).
advances(stack(B,P), higher) :- block(B), summit(P).

% The paper's XonY. Its experiments offer only neighbours in the alphabet.
wish(on(B,P), ("Should ", B, " be on ", Place, "?")) :- block(B), spoken(P,Place), B != P.
usual(on(B,P)) :- block(B), P = #min { C : block(C), C > B }, block(P).

observed(clear(B)) :- block(B), clear(B).

% Moves without block names, so that a policy carries over to any number of blocks.
origin(B, alone) :- on(B,table).
origin(B, raised) :- on(B,P), block(P).
landing(table, table).
landing(B, summit) :- summit(B).
landing(B, elsewhere) :- block(B), not summit(B).
outline(stack(B,P), stack(From,To)) :- legal(stack(B,P)), origin(B,From), landing(P,To).
