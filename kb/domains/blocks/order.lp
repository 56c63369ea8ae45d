% Where towers stand from left to right, and the outline that they make.
% In:  the scene; place(Base,N), which may be missing; height/2 and match/2 from features.lp.
% Out: has(X,Property), value(X,Feature,Value), pairedWith(Tower,Pairing,Tower).

% Towers that have no place stand to the right of the rest, in the order of their bases' names.
standsAt(T,(0,N,T)) :- on(T,table), place(T,N).
standsAt(T,(1,0,T)) :- on(T,table), not place(T,_).
standsLeftOf(T,U) :- standsAt(T,K), standsAt(U,L), K < L.
nthFromLeft(T,N+1) :- on(T,table), N = #count { U : standsLeftOf(U,T) }.
nthFromRight(T,N+1) :- on(T,table), N = #count { U : standsLeftOf(T,U) }.
standsJustLeftOf(T,U) :- nthFromLeft(T,N), nthFromLeft(U,N+1).

has(T, leftmostTower) :- nthFromLeft(T,1).
has(T, rightmostTower) :- nthFromRight(T,1).
has(T, secondTower) :- nthFromLeft(T,2).
has(T, middleTower) :- nthFromLeft(T,N), nthFromRight(T,N).
has(T, endTower) :- nthFromLeft(T,1).
has(T, endTower) :- nthFromRight(T,1).

pairedWith(T, rightNeighbour, U) :- standsJustLeftOf(T,U).
pairedWith(U, leftNeighbour, T) :- standsJustLeftOf(T,U).
pairedWith(T, neighbour, U) :- standsJustLeftOf(T,U).
pairedWith(U, neighbour, T) :- standsJustLeftOf(T,U).
pairedWith(T, furtherRight, U) :- standsLeftOf(T,U).
pairedWith(T, mirrorImage, U) :- nthFromLeft(T,N), nthFromRight(U,N).

% Blocks are side by side at one level of neighbouring towers.
sideBySide(T,U) :- standsJustLeftOf(T,U).
sideBySide(A,B) :- sideBySide(P,Q), on(A,P), on(B,Q).
besideColour(A,C) :- sideBySide(A,B), colour(B,C).
besideColour(B,C) :- sideBySide(A,B), colour(A,C).
has(B, beside(C)) :- besideColour(B,C).
has(B, besideOwn) :- besideColour(B,C), colour(B,C).

% Identical towers get one value: the name of the first of them.
sameSequence(T,T) :- on(T,table).
sameSequence(T,U) :- match(A,B), crown(T,A), crown(U,B).
value(T, colourSequence, U) :- sameSequence(T,U), #count { V : sameSequence(T,V), V < U } = 0.

% The outline is a step up, down or level after each tower but the last.
outlineStep(N,up) :- nthHeight(N,H), nthHeight(N+1,K), H < K.
outlineStep(N,down) :- nthHeight(N,H), nthHeight(N+1,K), H > K.
outlineStep(N,level) :- nthHeight(N,H), nthHeight(N+1,H).
nthHeight(N,H) :- nthFromLeft(T,N), height(T,H).
outlineTurn(D,E) :- outlineStep(M,D), outlineStep(N,E), M < N.
outlineRun :- outlineStep(N,D), outlineStep(N+1,D).
has(scene, outline(hill)) :- outlineTurn(up,down), not outlineTurn(down,up), not outlineStep(_,level).
has(scene, outline(valley)) :- outlineTurn(down,up), not outlineTurn(up,down), not outlineStep(_,level).
has(scene, outline(zigzag)) :- not outlineRun, not outlineStep(_,level).
has(scene, outline(hollowless)) :- not outlineTurn(down,up).
has(scene, outline(humpless)) :- not outlineTurn(up,down).
