% Other ways in which people put the things and features of words.lp.
% In:  the things; dayName/2 and weekday/3 from world.lp.
% Out: synonym(Meaning,Words), phrasing(Feature,Wording), formerly(Feature,Wording).

synonym("person", ("staff"; "member of staff"; "employee"; "colleague"; "worker")).
synonym("shift", ("duty"; "turn")).
synonym("number of shifts", ("workload"; "load")).
synonym("break", ("rest"; "time off")).
synonym(Short, Long) :- weekday(_,Short,Long).

phrasing(shiftsOf(S), ("works # ", S)) :- shift(S).
phrasing(weekendShifts, "works # day(s) of the weekend").
phrasing(longestRun, "works # day(s) in a row").
phrasing(longestRunOf(S), ("works # ", S, " shift(s) in a row")) :- shift(S).
phrasing(longestRest, "has # day(s) off in a row").
phrasing(follows(S,S), ("works two ", S, " shifts in a row")) :- shift(S).
phrasing(follows(S,T), ("works ", S, " after ", T)) :- shift(S), shift(T).
phrasing(together(P,Q), ((P, " and ", Q, " work on the same day"); (P, " works with ", Q))) :- person(P), person(Q), P < Q.

% Teachers' files may still use these.
formerly(outworks(A,V), ("works more than someone ", L)) :- called(A,V,L).
formerly(longestRun, "works a longest run of # day(s)").
formerly(together(P,Q), (P, " and ", Q, " are ever in on the same day")) :- person(P), person(Q), P < Q.
formerly(covered(D,S,A,V), (Day, " ", S, " is with someone ", L)) :- dayName(D,Day), shift(S), called(A,V,L).
