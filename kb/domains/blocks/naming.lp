% How a reason points at a thing.
% In:  within/2 and level/2 from features.lp; nthFromLeft/2 from order.lp.
% Out: thingName(Kind,X,Wording), drawnAs(Kind,X,Block).

thingName(tower, T, ("tower ", N, " (base ", T, ")")) :- nthFromLeft(T,N).
thingName(block, B, ("block ", B)) :- block(B).

drawnAs(tower, T, B) :- within(B,T).
drawnAs(layer, layer(N), B) :- level(B,N).
