% How a rota's features are said, and how readily people use them.

kind(person, 56, "person", "people").
kind(day, 5, "day", "days").
kind(shift, 8, "shift", "shifts").
kind(scene, 4, "", "").

% A good rota is mostly about what must hold for everyone, or for no one.
quantifier(some,2; none,40; every,40; exactly,1; atLeast,1; atMost,1).
severalRules(50).
qualifier(is,30; kind,3; takenBy,3; weekend,3).

% Its rules set limits and floors, and seldom exact amounts. Those about one person mostly ask for time off.
amountOfWork(shifts; shiftsOf; weekendShifts; variety; longestRun; longestRunOf; longestRest; busiest; quietest; staff).
usage(F,exactly,8; F,atLeast,62; F,atMost,26) :- amountOfWork(F).
usage(shiftsFor,exactly,15; shiftsFor,atLeast,25; shiftsFor,atMost,60).
usage((weekendFor; dayFor; together), has, 20).
usage((weekendFor; dayFor; together), lacks, 80).

property(person, is(A,V), 12, ("is ", L)) :- called(A,V,L).
number(person, shifts, 40, "works # shift(s)").
number(person, shiftsOf(S), 26, ("works # ", S, " shift(s)")) :- shift(S).
number(person, weekendShifts, 12, "works # weekend shift(s)").
number(person, variety, 4, "works # kind(s) of shift").
number(person, longestRun, 12, "has a longest run of # working day(s)").
number(person, longestRunOf(S), 8, ("has a longest run of # ", S, " shift(s)")) :- shift(S).
property(person, worksAfter(S), 6, ("works the day after ", S)) :- shift(S).
number(person, longestRest, 8, "has a longest break of # day(s)").
number(person, busiest(W), 2, ("works # shift(s) in their busiest ", W, " days running")) :- window(W).
number(person, quietest(W), 1, ("works # shift(s) in their quietest ", W, " days running")) :- window(W).
property(person, follows(S,T), 20, ("works ", S, " the day after ", T)) :- shift(S), shift(T).
property(person, worksOn(D), 4, ("works on ", Day)) :- dayName(D,Day).
property(person, loneDayOff, 2, "has a single day off between shifts").
property(person, outworks(A,V), 3, ("works more shifts than some ", L, " colleague")) :- called(A,V,L).
compared(person, shifts, 6, "number of shifts").
compared(person, shiftsOf(S), 1, ("number of ", S, " shifts")) :- shift(S).
compared(person, weekendShifts, 1, "number of weekend shifts").
extremes(person, shifts, 2, "works the most shifts", "works the fewest shifts").

property(day, weekend, 10, "is at the weekend").
number(day, staff(A,V), 40, ("has # ", L, " worker(s)")) :- called(A,V,L).

property(shift, kind(S), 20, ("is ", S)) :- shift(S).
property(shift, atWeekend, 8, "is at the weekend").
property(shift, takenBy(A,V), 25, ("goes to someone ", L)) :- called(A,V,L).

number(scene, shiftsFor(P), 20, (P, " works # shift(s)")) :- person(P).
number(scene, shiftsFor(P,S), 20, (P, " works # ", S, " shift(s)")) :- person(P), shift(S).
property(scene, weekendFor(P), 8, (P, " is working at the weekend")) :- person(P).
property(scene, dayFor(P,D), 8, (P, " is working on ", Day)) :- person(P), dayName(D,Day).
property(scene, together(P,Q), 8, (P, " has a working day in common with ", Q)) :-
    person(P), person(Q), P < Q.
alsoWritten(together(P,Q), (Q, " has a working day in common with ", P)) :- person(P), person(Q), P < Q.
property(scene, covered(D,S,A,V), 5, ("the ", Day, " ", S, " shift is worked by someone ", L)) :-
    dayName(D,Day), shift(S), called(A,V,L).
