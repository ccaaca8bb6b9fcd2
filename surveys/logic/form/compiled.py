"""A questionnaire made ready to run."""

import math
import re
from collections.abc import Mapping

from surveys.logic import limits
from surveys.logic.document import Choice, Question, Questionnaire, yes_or_no
from surveys.logic.expressions.compiler import compile_tree
from surveys.logic.expressions.paths import find_shortcut
from surveys.logic.expressions.syntax import Call, Constant, ExpressionError, Reference, Tree, depth, parse, parts
from surveys.logic.faults import Fault, FormError
from surveys.logic.form.choice_sources import build_tables, choice_faults, source_of, unknown_columns
from surveys.logic.form.nodes import SELECTS, Expression, Node
from surveys.logic.form.references import Need, Reader, follow_draws, named, report_circles
from surveys.logic.form.texts import OUTPUT, languages_of, texts_of
from surveys.logic.form.tree import build_tree, descendants
from surveys.logic.reading import Unreadable, read_answer


class Form:
    """Costly to build and never changed by an interview, so keep one for each frozen version and share it.

    Raises FormError with every fault. `rows` gives the sheet row of each item and choice, by its `id()`.
    """

    def __init__(self, questionnaire: Questionnaire, rows: Mapping[int, int] | None = None) -> None:
        self.questionnaire = questionnaire
        self.languages = languages_of(questionnaire)
        self.tables = build_tables(questionnaire)
        self.outputs: dict[str, Expression] = {}
        self.lookup_files: set[str] = set()
        """The names of the CSV files that the form reads."""
        self.warnings: list[Fault] = []
        """Logic that runs, but is probably not what was meant."""
        self._rows = rows or {}
        self._faults: list[Fault] = []
        self._reads: dict[Need, list[Node]] = {}

        self.root = build_tree(questionnaire, self._report)
        self.nodes = list(descendants(self.root))
        if len(self.nodes) > limits.SURVEY_ROWS:
            raise FormError([Fault(f"The form has over {limits.SURVEY_ROWS:,} questions. Split it up.", "survey")])
        self.by_key = {node.key: node for node in self.nodes}
        self.by_name: dict[str, list[Node]] = {}
        for node in self.nodes:
            self.by_name.setdefault(node.name, []).append(node)
        for node in self.nodes:
            self._compile_node(node)
        self._check_choices()
        self._check_instance_name()
        report_circles(self.nodes, self._reads, self._report)
        if self._faults:
            raise FormError(dict.fromkeys(self._faults))
        follow_draws(self.nodes, self._reads)
        self.stamps = [node for node in self.nodes if node.item.type in ("start", "end", "today") and not node.repeats]
        self.held_in: dict[Node, list[Node]] = {}
        """By repeat, or the root: the questions whose first worked-out value is kept."""
        for node in self.nodes:
            if node.once or (node.default and not node.calculation and node.fixed_default is None):
                self.held_in.setdefault(node.repeats[-1] if node.repeats else self.root, []).append(node)

    @property
    def missing_lookups(self) -> list[str]:
        """The files that the form reads and the questionnaire does not hold."""
        return sorted(self.lookup_files - set(self.questionnaire.lookups))

    def _report(self, node: Node, column: str, message: str) -> None:
        column = "repeat_count" if column == "calculation" and node.origin is not node.item else column
        self._faults.append(Fault(message, "survey", self._rows.get(id(node.origin)), column, node.origin.name))

    def _warn(self, node: Node, column: str, message: str) -> None:
        self.warnings.append(Fault(message, "survey", None, column, node.origin.name))

    def _compile_node(self, node: Node) -> None:
        item = node.item
        node.relevant = self._expression(node, "relevant", item.relevant)
        node.read_only = self._condition(node, "read_only", item.read_only)
        for column, text in texts_of(item).items():
            for output in OUTPUT.findall(" ".join(text.values())):
                if expression := self._expression(node, column, output):
                    self.outputs[output] = expression
        if isinstance(item, Question):
            self._compile_question(node, item)
        elif item.type == "repeat":
            node.count = self._expression(node, "repeat_count", item.repeat_count)
            for other in self._reads.get((node, "repeat_count"), []):
                other.counted.append(node)

    def _compile_question(self, node: Node, question: Question) -> None:
        node.required = self._condition(node, "required", question.required)
        node.constraint = self._expression(node, "constraint", question.constraint)
        if question.trigger:
            node.on_trigger = self._expression(node, "trigger", question.calculation)
            self._connect_trigger(node)
        else:
            node.calculation = self._expression(node, "calculation", question.calculation)
            node.reads_end = any(read.item.type == "end" for read in self._reads.get((node, "calculation"), []))
        if question.type == "calculate" and not (question.calculation or question.default or question.trigger):
            self._report(node, "calculation", "It has no calculation. Write one, or change its type to hidden.")
        if node.shown and not (question.label or question.hint or question.media or question.appearance):
            self._report(node, "label", "It has no label. Write the question's wording.")
        if question.type == "range":
            self._read_bounds(node)
        if node.kind in SELECTS:
            self._connect_choices(node)
        if question.default:
            self._read_default(node)

    def _condition(self, node: Node, column: str, text: str) -> Expression | None:
        answer = yes_or_no(text)
        return self._expression(node, column, text if answer is None else "true()" if answer else "")

    def _expression(self, node: Node, column: str, text: str) -> Expression | None:
        if not text.strip():
            return None
        if column == "relevant" and (answer := yes_or_no(text)) is not None:
            text = "true()" if answer else "false()"
        context: Node | None = node
        if column == "choice_filter":
            context = node.source.answers_to.repeats[-1] if node.source and node.source.answers_to else None
        try:
            # pyxform closes up runs of spaces, even in quotes, so that is what a device compares with.
            tree = parse(re.sub(" +", " ", text))
            expression = self._compiled(tree)
            reader = Reader(self.by_name, self.root, node)
            self._reads[node, column] = list(reader.reads(tree, context))
        except ExpressionError as error:
            self._report(node, column, str(error))
            return None
        for name in reader.strays:
            self._warn(node, column, f"“{name}” reads as blank. Write a question as ${{name}}, and put text in quotes.")
        return expression

    def _compiled(self, tree: Tree) -> Expression:
        calls = [part for part in parts(tree) if isinstance(part, Call)]
        for call in calls:
            match call:
                case Call("pulldata" | "instance", (Constant(str(name)), *_)):
                    if name not in self.questionnaire.choice_lists:
                        self.lookup_files.add(name.removesuffix(".csv") + ".csv")
        names = frozenset(call.name for call in calls)
        lost = not names.isdisjoint(("random", "uuid", "randomize")) or any(
            isinstance(part, Reference) and part.name.startswith("last-saved#") for part in parts(tree)
        )
        return Expression(
            tree, compile_tree(tree), depth(tree), names, lost or "now" in names, "now" in names and not lost
        )

    def _connect_trigger(self, node: Node) -> None:
        try:
            for reference in re.split(r"[,\s]+", node.question.trigger.strip()):
                if not (found := re.fullmatch(r"\$\{(.+)\}", reference)):
                    raise ExpressionError("Name the question whose change sets this one, as ${name}.")
                named(self.by_name, found[1]).triggers.append(node)
        except ExpressionError as error:
            self._report(node, "trigger", str(error))

    def _connect_choices(self, node: Node) -> None:
        question = node.question
        try:
            node.source = source_of(node, self.tables, self.by_name)
        except ExpressionError as error:
            self._report(node, "type", str(error))
        if question.choices.endswith(".csv"):
            self.lookup_files.add(question.choices)
        if question.or_other and question.choice_filter:
            self._report(node, "type", "or_other cannot go with a choice filter. Add an “other” choice yourself.")
        node.choice_filter = self._expression(node, "choice_filter", question.choice_filter)
        if node.choice_filter:
            node.filter_shortcut = find_shortcut(node.choice_filter.tree, compile_tree)
            for column in unknown_columns(node):
                self._warn(node, "choice_filter", f"No choice has a value under “{column}”. Check its spelling.")
        if "search(" in question.appearance:
            node.source = None
            self._warn(node, "appearance", "search() runs on devices only. Use select_one_from_file for the web too.")
        node.seed = self._expression(node, "parameters", question.parameters.get("seed", ""))

    def _read_bounds(self, node: Node) -> None:
        given = {"start": "1", "end": "10", "step": "1"} | node.question.parameters
        try:
            start, end, step = bounds = (float(given["start"]), float(given["end"]), float(given["step"]))
        except ValueError:
            start = end = step = math.nan
        if not (step and math.isfinite(start + end + step)):
            self._report(node, "parameters", "Give start, end and step as numbers, with a step other than 0.")
            return
        node.bounds = bounds
        if all(bound.is_integer() for bound in bounds):
            node.kind = "integer"

    def _read_default(self, node: Node) -> None:
        from pyxform.utils import default_is_dynamic

        question = node.question
        if default_is_dynamic(question.default, "dateTime" if question.type == "datetime" else question.type):
            node.default = self._expression(node, "default", question.default)
        elif node.stored and node.kind != "file":
            try:
                read_answer(node, question.default)
            except Unreadable as error:
                self._warn(node, "default", f"The default cannot be read, so it is left blank. {error}")
                return
            node.default = self._compiled(Constant(question.default))

    def _check_instance_name(self) -> None:
        """Only devices work it out, but one that they cannot read stops them opening the form."""
        try:
            if text := self.questionnaire.settings.extra.get("instance_name"):
                self._compiled(parse(text))
        except ExpressionError as error:
            self._faults.append(Fault(str(error), "settings", 2, "instance_name"))

    def _check_choices(self) -> None:
        for name, choice, message in choice_faults(self.questionnaire):
            self._faults.append(Fault(message, "choices", self._rows.get(id(choice)), "name", name))
        for name, choices in self.questionnaire.choice_lists.items():
            for choice in choices:
                self._compile_choice_outputs(name, choice)

    def _compile_choice_outputs(self, name: str, choice: Choice) -> None:
        for output in OUTPUT.findall(" ".join(choice.label.values())):
            try:
                self.outputs[output] = self._compiled(tree := parse(output))
                list(Reader(self.by_name, self.root, self.root).reads(tree, None))
            except ExpressionError as error:
                self._faults.append(Fault(str(error), "choices", self._rows.get(id(choice)), "label", name))
