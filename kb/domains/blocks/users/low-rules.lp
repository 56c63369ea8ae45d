% The user `low`, written in ASP.

holds :- on(B,table) : block(B).

reply(yes) :- asked(applies(lower)).
reply(no) :- asked(applies(higher)).
