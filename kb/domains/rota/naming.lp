% How a reason points at who and when.
% In:  the scene; dayName/2 from world.lp.
% Out: thingName(Kind,X,Wording), drawnAs(Kind,X,Heading), seenAt(X,Feature,Rank,Wording).

thingName(day, day(D), Day) :- dayName(D,Day).
thingName(shift, duty(D,S), (Day, " ", S)) :- dayName(D,Day), shift(S).
drawnAs(shift, duty(D,S), D) :- day(D), shift(S).

seenAt(P, follows(S,T), D, ("on ", Day)) :- works(P,D,T), works(P,D+1,S), dayName(D+1,Day).
seenAt(P, worksAfter(S), D, ("on ", Day)) :- works(P,D,S), onDuty(P,D+1), dayName(D+1,Day).
seenAt(P, loneDayOff, D, ("on ", Day)) :- onDuty(P,D), off(P,D+1), onDuty(P,D+2), dayName(D+1,Day).
seenAt(P, longestRun, D, ("up to ", Day)) :- value(P,longestRun,N), streak(P,D,N), dayName(D,Day).
