% The dialogue of the paper's section 5: what acts do, and who may do what next.
% In:  holdsAt(Fluent,0), happens(Act), topic(Question), setting(Name).
% Out: initiates/2, terminates/2, may(Act) for the agent, mayReply(Reply) for the partner.

answer(yes; no; dontKnow).
happy(happyI; happyC).
reply(noAction).
reply(tell(A)) :- answer(A).
reply(tell(H)) :- happy(H).

% The two sides take turns.
agentActs(A) :- happens(A), not reply(A).
initiates(A, partnersTurn) :- agentActs(A).
terminates(R, partnersTurn) :- reply(R).

% A question stays open until the reply, and is remembered with its answer until the agent's next act.
initiates(ask(Q), asked(Q)) :- topic(Q).
asking(Q) :- holdsAt(asked(Q),0).
terminates(R, asked(Q)) :- asking(Q), reply(R).
initiates(tell(A), heard(Q,A)) :- asking(Q), answer(A).
acted :- agentActs(_).
clipped(heard(Q,A)) :- holdsAt(heard(Q,A),0), acted.

% A yes commits the agent to bring the thing about.
commitment(ensure(P)) :- holdsAt(heard(applies(P),yes),1).
commitment(goto(C)) :- holdsAt(heard(akinTo(C),yes),1).
committed :- commitment(_).

% What is ensured stays so. One direction replaces its opposite, and a literal direction lasts for one move.
initiates(ensure(P), ensured(P)) :- topic(applies(P)).
terminates(ensure(D), ensured(E)) :- opposite(D,E).
terminates(move, ensured(D)) :- direction(D), setting(oneForcedMove).
initiates(ensure(D), mustMove) :- direction(D), setting(oneForcedMove).
terminates(move, mustMove).

% The agent's choices.
free :- not holdsAt(partnersTurn,1), not committed.
may(A) :- commitment(A).
may(move) :- free.
may(ask(Q)) :- free, topic(Q), not holdsAt(mustMove,1), not settled(Q).
settled(Q) :- holdsAt(confirmed(Q),1), not setting(askAgain).
settled(applies(E)) :- holdsAt(ensured(D),1), opposite(D,E), not setting(askAgain).

% The partner's choices. Read literally, the paper lets them speak only when asked.
open :- holdsAt(asked(_),1).
mayReply(tell(A)) :- open, answer(A).
mayReply(noAction) :- holdsAt(partnersTurn,1), not open.
mayReply(tell(H)) :- open, happy(H).
mayReply(tell(H)) :- holdsAt(partnersTurn,1), happy(H), not setting(silentAfterMoves).
