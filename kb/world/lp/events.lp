% The discrete Event Calculus, for one step from time 0 to time 1.
% In:  holdsAt(Fluent,0), happens(Event), initiates(Event,Fluent), terminates(Event,Fluent), prevented(Event).
% Out: holdsAt(Fluent,1).

% An event has its effects unless something prevents it.
takesEffect(E) :- happens(E), not prevented(E).

% What an event initiates holds afterwards.
holdsAt(F,1) :- takesEffect(E), initiates(E,F).

% Inertia: what held goes on holding, unless an event terminates it.
clipped(F) :- takesEffect(E), terminates(E,F).
holdsAt(F,1) :- holdsAt(F,0), not clipped(F).
