% A seating plan: a table for each guest. Unless the tables have seats, each holds within one of an even share.
% In:  guest(G), table(T), trait(G,Attribute,Value).
% Out: sits(G,T), with its moves and drawing.

#show guest/1. #show table/1. #show trait/3. #show sits/2.

option(seat(G), sits(G,T)) :- guest(G), table(T).

% A table with a number of seats holds up to that many.
seats(T,N) :- table(T), trait(T,seats,N).
share(Guests, Tables) :- Guests = #count { G : guest(G) }, Tables = #count { T : table(T) }.
most(T,N) :- seats(T,N).
most(T, Guests / Tables + 1) :- table(T), share(Guests,Tables), not seats(_,_).
fewest((Guests + Tables - 1) / Tables - 1) :- share(Guests,Tables), not seats(_,_).
invalid(("table ", T, " is too full")) :- most(T,N), #count { G : sits(G,T) } > N.
invalid(("table ", T, " is too empty")) :- table(T), fewest(N), #count { G : sits(G,T) } < N.

full(T) :- most(T,N), #count { G : sits(G,T) } >= N.
thin(T) :- table(T), fewest(N), #count { G : sits(G,T) } <= N.

action(seat(G,T), ("seat ", G, " at table ", T)) :- guest(G), table(T).
possible(seat(G,T)) :- sits(G,U), table(T), T != U, not full(T), not thin(U).
initiates(seat(G,T), sits(G,T)) :- guest(G), table(T).
excuse(seat(G,T), (G, " is already there")) :- sits(G,T).
excuse(seat(G,T), "that table is full; swap two guests instead") :- guest(G), full(T), not sits(G,T).
excuse(seat(G,T), "their table would be too empty; swap two guests instead") :- sits(G,U), thin(U), table(T), T != U.

action(swap(G,H), ("swap ", G, " with ", H)) :- guest(G), guest(H), G < H.
possible(swap(G,H)) :- sits(G,T), guest(H), not sits(H,T), G < H.
initiates(swap(G,H), sits(G,T)) :- guest(G), sits(H,T), G < H.
initiates(swap(G,H), sits(H,T)) :- sits(G,T), guest(H), G < H.
excuse(swap(G,H), "they are at the same table") :- sits(G,T), sits(H,T), G < H.

wish(sits(G,T), ("Should ", G, " sit at table ", T, "?")) :- guest(G), table(T).

cell(("table ", T, ", ", G), A, V) :- sits(G,T), trait(G,A,V).
cell(("table ", T, ", ", G), "", "") :- sits(G,T), not trait(G,_,_).
