"""The irrl-chat command: its flags, its subcommands and its exit codes."""

import errno
import io
import os
import sys
from typing import Any

import click

from chatbot.cli import domains, paper, plans, scenes, team, words
from chatbot.cli.options import FILE, Common, common_options
from kb.core.errors import IrrlError

OK, FAILED, MISUSED, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141


def _only_one(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """click would keep the last, and the rows with the other marks would count as not fitting."""
    if len(values) > 1:
        raise click.BadParameter("give it once. Use one mark for all the rows that fit.")
    return values[0] if values else None


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--word", help="The word to teach. An unfinished lesson resumes.")
@click.option(
    "--learner",
    type=click.Choice(["rules", "sarsa", "q", "gradient", "random"], case_sensitive=False),
    help="Default: rules; sarsa for the paper's scripted users.",
)
@click.option("--blocks", type=click.IntRange(2, 50), metavar="N", help="Blocks on the table, 2 to 50. Default: 4.")
@click.option("--colours", metavar="A,B,C", help="The blocks' colours. Default: red,green,blue.")
@click.option("--scenes", type=FILE, metavar="FILE", help="Show only these scenes.")
@click.option("--examples", type=FILE, multiple=True, metavar="FILE", help="Scenes that fit the word. Can be repeated.")
@click.option("--counter-examples", type=FILE, multiple=True, metavar="FILE", help="Scenes that do not fit it.")
@click.option(
    "--label",
    metavar="COLUMN=VALUE",
    multiple=True,
    callback=_only_one,
    help="With --table: the rows that are already marked as fitting.",
)
@click.option("--means", metavar="TEXT", help="What the word means, in your own words. It is taken as a hint.")
@click.option("--graded", is_flag=True, help="The word is a matter of degree: ask which of two scenes is more so.")
@click.option("--model", metavar="NAME", help="Also have this language model read your sentences, at OPENAI_BASE_URL.")
@click.option("--alone", is_flag=True, help="Do not start from what others mean by the word.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Makes the run repeatable.")
@click.option("--plain", is_flag=True, help="Chat line by line.")
@click.option("--describe", is_flag=True, help="Like --plain, with scenes in sentences for screen readers.")
@click.option("--json", is_flag=True, help="Chat in JSON lines, for programs.")
@click.option("--choices", is_flag=True, help="Offer numbered choices under --json or on a pipe, as at a terminal.")
@click.option(
    "--simulate",
    is_flag=False,
    flag_value="",
    metavar="[TEACHER]",
    help="Let a scripted user teach: one of the paper's, such as low or high, or a file. Alone, a demo.",
)
@click.option("--episodes", type=click.IntRange(1, 10**7), metavar="N", help="Episodes in each simulated trial.")
@click.option("--trials", type=click.IntRange(1, 10**4), metavar="N", help="Simulated trials.")
@click.option("--watch", is_flag=True, help="Watch the simulation live.")
@click.option("--report", type=FILE, metavar="FILE", help="Write each simulated episode as JSON.")
@click.option("--name-free", is_flag=True, help="Simulate with states and moves that name no block.")
@click.version_option(package_name="irrl-chat", message="%(package)s %(version)s")
@common_options
def cli(common: Common, **given: Any) -> None:
    """Teach a word by answering questions, and get its meaning as a rule."""
    if command := click.get_current_context().invoked_subcommand:
        for name in (name for name, value in given.items() if value is not None and value is not False and value != ()):
            raise click.UsageError(f"--{name.replace('_', '-')} is for chats and simulations, not for '{command}'.")
        return
    from chatbot.cli import chat

    chat.run(common, chat.ChatOptions(**given))


for _command in (
    *(
        words.list_words,
        words.show,
        words.define,
        words.rename,
        words.forget,
        words.export,
        words.import_words,
        words.backup,
    ),
    *(
        words.restore,
        words.history,
        words.replay,
        scenes.check,
        scenes.score,
        scenes.build,
        paper.paper,
        domains.domain,
    ),
    *(plans.handout, plans.things),
    *(team.compare, team.agree, team.tree),
):
    cli.add_command(_command)


def _complain(message: str, code: int) -> int:
    print(f"irrl-chat: {message}", file=sys.stderr)
    return code


def _drop_output() -> None:
    """Python flushes once more on the way out, and would complain of the same pipe or full disk."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: list[str] | None = None) -> int:
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        with cli.make_context("irrl-chat", sys.argv[1:] if arguments is None else arguments) as context:
            cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        advice = " To teach a word, use --word." if error.message.startswith("No such command") else ""
        return _complain(error.format_message() + advice, MISUSED)
    except IrrlError as error:
        return _complain(str(error), FAILED)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT) and not error.filename:
            _drop_output()
        return _complain(f"{error.filename or 'Cannot go on'}: {error.strerror}.", FAILED)
    return OK
