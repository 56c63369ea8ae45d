% Profiles: what the partner seems to want, carried from one episode to the next.
% In:  asking(Question), happens(Reply), direction(D), opposite(D,E), holdsAt(prefers(D),0).
% Out: the fluent prefers(D), and nextProfile(Fluent) for the next episode.

% A yes speaks for a direction, and a no for its opposite.
suggests(tell(yes), D) :- asking(applies(D)), direction(D).
suggests(tell(no), E) :- asking(applies(D)), opposite(D,E).
initiates(R, noted(D)) :- suggests(R,D).
terminates(R, noted(E)) :- suggests(R,D), opposite(D,E).

% A profile that the partner contradicts is dropped at once.
terminates(R, prefers(E)) :- suggests(R,D), opposite(D,E).

nextProfile(prefers(D)) :- holdsAt(noted(D),1).
nextProfile(prefers(D)) :- holdsAt(prefers(D),1).
