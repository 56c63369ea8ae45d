% The paper's section 4.2: on tails, a block that was meant for another lands on the table.
{ prevented(stack(B,P)) } :- happens(stack(B,P)), block(P).
happens(stack(B,table)) :- prevented(stack(B,_)).
