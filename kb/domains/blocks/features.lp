% What can be true of towers and blocks. A tower is named after its base.
% In:  block(B), colour(B,C), on(B,Place).
% Out: thing(Kind,X), has(X,Property), value(X,Feature,Value).

thing(tower, T) :- on(T,table).
thing(block, B) :- block(B).

within(T,T) :- on(T,table).
within(B,T) :- on(B,P), within(P,T).
level(B,1) :- on(B,table).
level(B,N+1) :- on(B,P), level(P,N), N < 50.
peak(B) :- block(B), not on(_,B).
height(T,N) :- peak(B), within(B,T), level(B,N).
inner(B) :- block(B), not peak(B), not on(B,table).
shade(T,C) :- within(B,T), colour(B,C).
tally(T,C,N) :- shade(T,C), N = #count { B : within(B,T), colour(B,C) }.
shades(T,N) :- on(T,table), N = #count { C : shade(T,C) }.
rests(B,C) :- on(B,P), colour(P,C).
bears(B,C) :- on(U,B), colour(U,C).
over(B,C) :- rests(B,C).
over(B,C) :- on(B,P), over(P,C).
beneath(B,C) :- bears(B,C).
beneath(B,C) :- on(U,B), beneath(U,C).
meets(B,C) :- rests(B,C).
meets(B,C) :- bears(B,C).

% Towers: how many.
value(T, height, N) :- height(T,N).
value(T, blocks(C), N) :- tally(T,C,N).
value(T, colours, N) :- shades(T,N).
value(T, commonest, M) :- shade(T,_), M = #max { N : tally(T,_,N) }.

has(T, evenHeight) :- height(T,N), N \ 2 = 0.

% Towers: two are identical if they match from the table up to both tops.
match(T,U) :- baseColour(T,C), baseColour(U,C), T != U.
match(A,B) :- match(P,Q), on(A,P), on(B,Q), colour(A,C), colour(B,C).
has(T, duplicated) :- match(A,B), crown(T,A), peak(B).

% Towers: colours by position. No feature is defined from has/2, as that recursion would slow grounding.
crown(T,B) :- peak(B), within(B,T).
topColour(T,C) :- crown(T,B), colour(B,C).
baseColour(T,C) :- on(T,table), colour(T,C).
has(T, top(C)) :- topColour(T,C).
has(T, base(C)) :- baseColour(T,C).
has(T, second(C)) :- on(T,table), bears(T,C).
has(T, third(C)) :- on(T,table), on(B,T), bears(B,C).
has(T, secondFromTop(C)) :- crown(T,B), rests(B,C).
has(T, thirdFromTop(C)) :- crown(T,U), on(U,B), rests(B,C).
has(T, middle(C)) :- inner(B), within(B,T), colour(B,C).
has(T, raised(C)) :- on(T,table), beneath(T,C).
has(T, ends(C)) :- topColour(T,C), baseColour(T,C).
has(T, topAndBase(C,D)) :- topColour(T,C), baseColour(T,D), C != D.
has(T, bottomPair(C,D)) :- baseColour(T,D), bears(T,C).
has(T, topPair(C,D)) :- crown(T,B), colour(B,C), rests(B,D).
value(T, topColour, C) :- topColour(T,C).
value(T, baseColour, C) :- baseColour(T,C).
value(T, secondColour, C) :- on(T,table), bears(T,C).

% Towers: which colours.
has(T, oneColour) :- shades(T,1).
has(T, only(C)) :- shades(T,1), shade(T,C).
has(T, both(C,D)) :- shade(T,C), shade(T,D), C < D.
has(T, just(C,D)) :- shades(T,2), shade(T,C), shade(T,D), C < D.

% Towers: what is on what.
stacked(T,C,D) :- rests(B,D), within(B,T), colour(B,C).
has(T, stacked(C,D)) :- stacked(T,C,D).
has(T, above(C,D)) :- over(B,D), within(B,T), colour(B,C).
has(T, touching(C,D)) :- stacked(T,C,D), C < D.
has(T, touching(C,D)) :- stacked(T,D,C), C < D.
has(T, run(C,D,E)) :- inner(B), within(B,T), bears(B,C), colour(B,D), rests(B,E).
has(T, twins) :- stacked(T,C,C).
has(T, sameEnds) :- topColour(T,C), baseColour(T,C).
has(T, sameBottom) :- baseColour(T,C), bears(T,C).
has(T, sameTop) :- crown(T,B), colour(B,C), rests(B,C).

% Blocks.
has(B, coloured(C)) :- colour(B,C).
has(B, grounded) :- on(B,table).
has(B, uppermost) :- peak(B).
has(B, sandwiched) :- inner(B).
has(B, restsOn(C)) :- rests(B,C).
has(B, carries(C)) :- bears(B,C).
has(B, isAbove(C)) :- over(B,C).
has(B, isBelow(C)) :- beneath(B,C).
has(B, touches(C)) :- meets(B,C).
has(B, between(C)) :- rests(B,C), bears(B,C).
has(B, betweenTwins) :- rests(B,C), bears(B,C).
has(B, touchesOwn) :- colour(B,C), meets(B,C).
has(B, underOther) :- colour(B,C), bears(B,D), C != D.
has(B, onOther) :- colour(B,C), rests(B,D), C != D.
value(B, towerHeight, N) :- within(B,T), height(T,N).
value(B, colour, C) :- colour(B,C).

% The scene as a whole, and blocks by name.
value(scene, palette, N) :- N = #count { C : colour(_,C) }.
value(scene, baseColours, N) :- N = #count { C : baseColour(_,C) }.
value(scene, topColours, N) :- N = #count { C : topColour(_,C) }.
has(scene, on(B,P)) :- on(B,P).
has(scene, clear(B)) :- peak(B).
has(scene, higher(B,C)) :- within(B,T), within(C,T), level(B,M), level(C,N), M > N.
