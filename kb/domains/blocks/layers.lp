% A layer is the blocks at one height above the table.
% In:  the scene; level/2 from features.lp.
% Out: thing(layer,X), has(X,Property), value(X,Feature,Value).

thing(layer, layer(N)) :- level(_,N).
layerShade(N,C) :- level(B,N), colour(B,C).

value(layer(N), layerColours, K) :- level(_,N), K = #count { C : layerShade(N,C) }.
value(layer(N), layerBlocks(C), K) :- layerShade(N,C), K = #count { B : level(B,N), colour(B,C) }.
has(layer(N), layerOnly(C)) :- layerShade(N,C), #count { D : layerShade(N,D) } = 1.
has(layer(1), bottomLayer) :- level(_,1).
has(layer(2), secondLayer) :- level(_,2).
has(layer(N), topLayer) :- level(_,N), not level(_,N+1).
