% What can be true of tables and guests in a seating plan.
% In:  guest(G), table(T), trait(G,Attribute,Value), sits(G,T).
% Out: thing(Kind,X), has(X,Property), value(X,Feature,Value).

thing(table, table(T)) :- table(T).
thing(guest, G) :- guest(G).

beside(G,H) :- sits(G,T), sits(H,T), G != H.
present(T,A,V) :- sits(G,T), trait(G,A,V).
tally(T,A,V,N) :- present(T,A,V), N = #count { G : sits(G,T), trait(G,A,V) }.
withOwn(G,A) :- sits(G,T), trait(G,A,V), tally(T,A,V,N), N > 1.

% Tables.
value(table(T), guests, N) :- table(T), N = #count { G : sits(G,T) }.
value(table(T), with(A,V), N) :- tally(T,A,V,N).
value(table(T), with(A,V), 0) :- table(T), trait(_,A,V), not present(T,A,V).
has(table(T), mixed(A)) :- present(T,A,V), present(T,A,W), V < W.
has(table(T), paired(A)) :- tally(T,A,_,N), N > 1.
has(table(T), both(A,V,B,W)) :- sits(G,T), trait(G,A,V), trait(G,B,W), A < B.
has(table(T), outnumbers(A,V,W)) :- tally(T,A,V,N), trait(_,A,W), #count { G : sits(G,T), trait(G,A,W) } < N.

% Guests.
has(G, is(A,V)) :- trait(G,A,V).
has(G, withOwn(A)) :- withOwn(G,A).
has(G, parted(A)) :- trait(G,A,_), not withOwn(G,A).
has(G, near(A,V)) :- beside(G,H), trait(H,A,V).
has(G, named(G)) :- guest(G).
has(G, sitsWith(H)) :- beside(G,H).
has(G, sitsAt(T)) :- sits(G,T).

% Particular guests and tables.
has(scene, together(G,H)) :- beside(G,H), G < H.
has(scene, at(G,T)) :- sits(G,T).
has(scene, company(G,A,V)) :- beside(G,H), trait(H,A,V).
value(scene, seated(T,A,V), N) :- tally(T,A,V,N).
