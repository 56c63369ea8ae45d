% A rota: one person for each shift of each day.
% In:  person(P), day(D) numbered from a Monday, shift(S), position(shift,S,N), trait(P,Attribute,Value).
% Out: works(P,D,S), with its moves and drawing.

#show person/1. #show day/1. #show shift/1. #show position/3. #show trait/3. #show works/3.

option(duty(D,S), works(P,D,S)) :- person(P), day(D), shift(S).
invalid((P, " works two shifts on ", Day)) :- person(P), dayName(D,Day), 2 { works(P,D,S) : shift(S) }.

weekday(0,"Sun","sunday"; 1,"Mon","monday"; 2,"Tue","tuesday"; 3,"Wed","wednesday").
weekday(4,"Thu","thursday"; 5,"Fri","friday"; 6,"Sat","saturday").
dayName(D,Short) :- day(D), D <= 7, weekday(D \ 7,Short,_).
dayName(D,(Short," ",D)) :- day(D), D > 7, weekday(D \ 7,Short,_).
alias(D, (Short; Long)) :- day(D), D <= 7, weekday(D \ 7,Short,Long).

busy(P,D) :- works(P,D,_).
action(assign(P,D,S), ("put ", P, " on ", Day, " ", S)) :- person(P), dayName(D,Day), shift(S).
possible(assign(P,D,S)) :- person(P), day(D), shift(S), not busy(P,D).
initiates(assign(P,D,S), works(P,D,S)) :- person(P), day(D), shift(S).
excuse(assign(P,D,S), (P, " already works that day; swap two people instead")) :- busy(P,D), shift(S).

action(swap(P,Q,D), ("swap ", P, " with ", Q, " on ", Day)) :- person(P), person(Q), P < Q, dayName(D,Day).
possible(swap(P,Q,D)) :- busy(P,D), busy(Q,D), P < Q.
initiates(swap(P,Q,D), works(P,D,S)) :- busy(P,D), works(Q,D,S), P < Q.
initiates(swap(P,Q,D), works(Q,D,S)) :- works(P,D,S), busy(Q,D), P < Q.
excuse(swap(P,Q,D), (R, " is off that day")) :- action(swap(P,Q,D),_), R = (P;Q), not busy(R,D).

wish(works(P,D,S), ("Should ", P, " work ", S, " on ", Day, "?")) :- person(P), dayName(D,Day), shift(S).

cell(P, D, S) :- works(P,D,S).
cell(P, D, ".") :- person(P), day(D), not busy(P,D).
heading(D, Day) :- dayName(D,Day).

% One attribute stands by the name, and the rest under the grid.
chief(role) :- trait(_,role,_).
chief(First) :- First = #min { A : trait(_,A,_) }, not trait(_,role,_).
heading(P, (P, " ", L)) :- person(P), trait(P,A,V), chief(A), called(A,V,L).
note(L, P) :- person(P), trait(P,A,V), called(A,V,L), not chief(A).
