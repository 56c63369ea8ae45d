"""From ASP text to statements that know which predicates they read and define."""

import re

from clingo import SymbolType, ast

from kb.core.errors import RuleError
from kb.solver.program import CONTEXT, NAME_END, NAME_START, TAGGED, Key, Program, Statement
from kb.solver.source import Sources

_IGNORED = (ast.ASTType.Defined, ast.ASTType.Comment, ast.ASTType.ShowTerm)


def parse(sources: Sources) -> Program:
    statements, shown = [], set()
    for file, text in sources.items():
        for node in _nodes(file, text):
            where, kind = f"{file}:{node.location.begin.line}", node.ast_type
            if kind == ast.ASTType.Rule:
                statements.append(_statement(node, where))
            elif kind == ast.ASTType.Definition:
                statements.append(Statement(str(node), frozenset(), frozenset(), where))
            elif kind == ast.ASTType.ShowSignature:
                shown |= {(node.name, node.arity)} if node.name else set()
            elif kind not in _IGNORED and not (kind == ast.ASTType.Program and node.name == "base"):
                raise RuleError(f"{where}: only rules, #const and #show are allowed, not '{node}'.")
    return Program(tuple(statements), frozenset(shown))


def _nodes(file: str, text: str) -> list[ast.AST]:
    nodes: list[ast.AST] = []
    messages: list[str] = []
    try:
        ast.parse_string(text, nodes.append, logger=lambda _, message: messages.append(message))
    except RuntimeError as error:
        problem = re.sub(r"^<string>:(\d+):\S+ error:", r"\1:", " ".join(messages[0].split()))
        raise RuleError(f"{file}:{problem}") from error
    return nodes


class _Marker(ast.Transformer):
    """Marks each atom's name and gives it a context argument, so that later rewriting is plain text work."""

    def __init__(self) -> None:
        self.keys: set[Key] = set()
        self.conditions: set[Key] = set()

    def visit_SymbolicAtom(self, atom: ast.AST) -> ast.AST:
        return atom.update(symbol=self._mark(atom.symbol))

    def visit_ConditionalLiteral(self, node: ast.AST) -> ast.AST:
        inner = _Marker()
        condition = [inner(literal) for literal in node.condition]
        self.conditions |= inner.keys
        return node.update(literal=self(node.literal), condition=condition)

    def _mark(self, node: ast.AST) -> ast.AST:
        if node.ast_type == ast.ASTType.Pool:
            return node.update(arguments=[self._mark(each) for each in node.arguments])
        if node.ast_type == ast.ASTType.UnaryOperation:
            return node.update(argument=self._mark(node.argument))
        name, arguments = node.name, list(node.arguments)
        tagged = TAGGED.get((name, len(arguments)))
        self.keys.add((name, len(arguments), None if tagged is None else _functor(arguments[tagged])))
        context = ast.Variable(node.location, CONTEXT)
        return node.update(name=f"{NAME_START}{name}{NAME_END}", arguments=[*arguments, context])


def _functor(node: ast.AST) -> str | None:
    if node.ast_type == ast.ASTType.Function:
        return str(node.name)
    if node.ast_type == ast.ASTType.SymbolicTerm and node.symbol.type == SymbolType.Function:
        return str(node.symbol.name)
    return None


def _statement(rule: ast.AST, where: str) -> Statement:
    head, body = _Marker(), _Marker()
    marked = str(rule.update(head=head(rule.head), body=[body(literal) for literal in rule.body]))
    reads = body.keys | body.conditions | head.conditions
    return Statement(marked.removeprefix("#false "), frozenset(head.keys), frozenset(reads), where, bool(rule.body))
