% Rewards, in hundredths, because ASP has only integers.
% In:  happens(Reply), asking(Question), setting(Name).
% Out: reward(Reason,Amount).

#const happy_reward = 100.
#const yes_reward = 20.
#const dont_know_reward = -10.

reward(happy, happy_reward) :- happens(tell(H)), happy(H).
reward(dontKnow, dont_know_reward) :- happens(tell(dontKnow)).

% A yes pays once a question. Paid every time, as in the paper, it can be farmed.
initiates(tell(yes), confirmed(Q)) :- asking(Q).
reward(yes, yes_reward) :- happens(tell(yes)), asking(Q), not holdsAt(confirmed(Q),0).
reward(yes, yes_reward) :- happens(tell(yes)), setting(payEveryYes).
