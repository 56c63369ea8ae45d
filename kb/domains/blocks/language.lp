% Other ways in which people put the things and features of words.lp.
% In:  palette(C), pair(C,D).
% Out: synonym(Meaning,Words), phrasing(Feature,Wording), trend(Pairing,Words), keyword(FeatureName,Word).

synonym("tower", ("stack"; "pile"; "column"; "building"; "heap"; "pillar")).
synonym("block", ("brick"; "cube"; "square"; "piece"; "item"; "object"; "tile"; "storey")).
synonym("layer", ("row"; "tier"; "level")).
synonym("top", ("cap"; "crown"; "roof"; "tip"; "lid"; "summit"; "highest block"; "ends with"; "finishes with")).
synonym("base", ("bottom"; "foot"; "foundation"; "lowest block"; "first block"; "starts with"; "begins with")).
synonym("table", ("ground"; "floor")).
synonym("on table", "flat").
synonym("height", ("size"; "length"; "outline"; "skyline"; "silhouette")).
synonym("many height", ("tall"; "high"; "big"; "large")).
synonym("few height", ("short"; "low"; "small")).
synonym("more height", ("taller"; "higher"; "grow"; "ascend")).
synonym("fewer height", ("shorter"; "lower"; "shrink"; "descend")).
synonym("same height", ("as tall"; "as high"; "level with")).
synonym("tallest", ("highest"; "biggest"; "largest")).
synonym("shortest", ("lowest"; "smallest")).
synonym("leftmost", ("far left"; "left most"; "first tower"; "left end"; "furthest left")).
synonym("rightmost", ("far right"; "right most"; "last tower"; "right end"; "furthest right")).
synonym("neighbour", ("neighbor"; "adjacent"; "next to"; "beside"; "next door"; "right next to"; "alongside")).
synonym("same as mirror image", ("symmetrical"; "symmetric"; "symmetry"; "palindrome")).
synonym("1 block", "alone").
synonym("identical", ("copy"; "twin"; "duplicate"; "clone")).
synonym("peak", ("hill"; "mountain"; "pyramid"; "hump")).
synonym("low point", ("valley"; "bowl"; "dip"; "trough")).
synonym("by turns", ("zigzag"; "alternate"; "alternately")).
synonym("1 colour", ("monochrome"; "solid colour"; "unicolour")).

phrasing(height, "is # in height").
phrasing(top(C), ("has ", C, " as its top block")) :- palette(C).
phrasing(base(C), (("has ", C, " on the table"); ("has ", C, " touching the table"))) :- palette(C).
phrasing(only(C), (("is a ", C, " tower"); ("is ", C, " in colour"))) :- palette(C).
phrasing(ends(C), ("has ", C, " at the top and the base")) :- palette(C).
phrasing(both(C,D), ("has both ", D, " and ", C)) :- pair(C,D), C < D.
phrasing(just(C,D), (("has only ", D, " and ", C); ("is ", C, " and ", D, " in colour"))) :- pair(C,D), C < D.
phrasing(touching(C,D), (("has ", D, " touching ", C); ("has ", C, " and ", D, " touching"))) :- pair(C,D), C < D.
phrasing(stacked(C,C), ("has two touching ", C, " blocks")) :- palette(C).
phrasing(topPair(C,C), ("has two ", C, " blocks at the top")) :- palette(C).
phrasing(bottomPair(C,C), ("has two ", C, " blocks at the base")) :- palette(C).
phrasing(bottomPair(C,D), ("has a ", D, " base and a ", C, " second block")) :- pair(C,D).
phrasing(second(C), ("has ", C, " directly on its base")) :- palette(C).
phrasing(run(C,D,C), ("has ", D, " between two ", C, " blocks")) :- pair(C,D).
phrasing(sameEnds, "has its top and base in the same colour").
phrasing(sameBottom, ("has its base and second block in the same colour"; "has two blocks of one colour at the base")).
phrasing(sameTop, "has two blocks of one colour at the top").
phrasing(twins, "has touching blocks of the same colour").
phrasing(oneColour, "has the same colour").
phrasing(commonest, "has # block(s) of the same colour").
phrasing(colours, "has # different colour(s)").
phrasing(grounded, ("is a base"; "touches the table")).
phrasing(leftmostTower, "is on the left").
phrasing(rightmostTower, "is on the right").
phrasing(rightNeighbour, "the next").
phrasing(leftNeighbour, ("the last"; "the previous"; "the one before")).

% A number that goes up in this direction is more than the partner's.
trend(leftNeighbour, ("to the right"; "from left to right")).
trend(rightNeighbour, ("to the left"; "from right to left")).

% Words that go with a feature without saying it.
keyword(height, ("height"; "high"; "tall"; "short"; "low"; "size"; "flat")).
keyword(base, ("bottom"; "ground"; "foot")).
keyword((blocks; top; base; only; both; just; stacked; above; touching; coloured), "colour").
keyword((stacked; above; run; touching), "order").
keyword((leftmostTower; rightmostTower; neighbour; rightNeighbour; leftNeighbour; furtherRight; outline), "position").
keyword((on; clear; higher), ("name"; "letter")).
