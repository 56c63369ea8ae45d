% An ordinary rota program. It knows nothing of irrl-chat.
person(ann; ben; cem; dee; eli; fay; gus; hal).
day(1..7).
shift(early; late; night).

1 { works(P,D,S) : person(P) } 1 :- day(D), shift(S).
:- person(P), day(D), 2 { works(P,D,S) : shift(S) }.

#show works/3.
