"""The point of no return, why nothing heals, and whether it takes a loss."""

import pytest

from tests.inline import case_with, checked

CLIFF = """
    class Walker(Machine):
        at: Annotated[int, range(4)] = 0
        fallen: bool = False

        @action(fair="weak")
        def walk(self) -> None:
            require(not self.fallen and self.at < 3)
            self.at += 1

        @action{fairness}
        def slip(self) -> None:
            require(self.at == 1)
            self.fallen = True
    walker = Walker()

    @{kind}
    def arrives() -> bool:
        return walker.at == 3
    """


def explained(model, name, **options):
    return checked(model, explain=True, **options).properties[name].explanation


@pytest.mark.parametrize("fairness", ["", '(fair="weak")'])
@pytest.mark.parametrize(
    "kind", ["eventually", "always_eventually", "eventually_always", "leads_to(lambda: walker.at == 0)"]
)
def test_the_slip_is_the_point_of_no_return(kind, fairness):
    explanation = explained(CLIFF.format(kind=kind, fairness=fairness), "arrives")
    point = explanation.point_of_no_return
    assert (point.step, [step.title for step in point.instead]) == (2, ["walker.walk"] * 2)
    (obstacle,) = explanation.obstacles
    assert (obstacle.cause, obstacle.summary) == (
        "require",
        "it cannot run, because walker.fallen = True (set in step 2)",
    )
    assert obstacle.facts[0].values[0].set_by == 2
    assert explanation.needs_loss is explanation.no_cure is None


def test_asking_for_what_cannot_come_is_the_point_of_no_return():
    explanation = explained(CLIFF.format(kind="leads_to(lambda: walker.fallen)", fairness=""), "arrives")
    assert explanation.wrong.premise_step == explanation.point_of_no_return.step == 2


def test_a_loop_that_could_always_be_left_has_no_such_point():
    explanation = explained(case_with("fairness", "", ["crosses"]), "crosses")
    assert explanation.point_of_no_return is None
    (obstacle,) = explanation.obstacles
    assert obstacle.cause == "not_forced"
    assert "light.green = False" in obstacle.summary


def test_a_search_that_is_not_complete_gives_no_such_point():
    counter = """
    class Counter(Machine):
        n: Annotated[int, range(10_000)] = 0

        @action
        def count(self) -> None:
            require(self.n < 9_999)
            self.n += 1
    counter = Counter()
    """
    explanation = explained(CLIFF.format(kind="eventually", fairness="") + counter, "arrives", max_states=200)
    assert explanation.point_of_no_return is None
    assert explanation.omitted == ["The point of no return is left out: the search was not complete."]
    assert explanation.obstacles


def test_a_lost_request_is_needed_and_is_not_sent_again():
    explanation = explained(case_with("door", "", ["door_opens"]), "door_opens")
    assert explanation.needs_loss is True
    assert explanation.point_of_no_return.step == 2
    assert [step.title for step in explanation.point_of_no_return.instead] == ["server.server_open_door"]
    assert [(each.step.name, each.cause) for each in explanation.obstacles] == [
        ("press_use", "require"),
        ("server_open_door", "no_message"),
    ]


LOSSY = """
    class Node(Machine):
        stage: Annotated[int, range(4)] = 0
        broken: bool = False
        inbox = Channel(1)

        @action
        def send(self) -> None:
            require(self.stage == 0)
            self.stage = 1
            self.note()

        def dropped(self) -> None:
            self.broken = True

        @message(inbox, lossy=True, on_loss=dropped)
        def note(self) -> None:
            self.stage = 2

        @action
        def wear_out(self) -> None:
            require({slow_way} and self.stage == 2)
            self.broken = True

        @action
        def use(self) -> None:
            assert not self.broken
    node = Node()

    @always
    def whole() -> bool:
        return not node.broken
    """


@pytest.mark.parametrize("name", ["whole", "no_errors"])
@pytest.mark.parametrize("slow_way", [False, True])
def test_a_loss_in_the_shortest_trace_need_not_be_needed(name, slow_way):
    found = checked(LOSSY.format(slow_way=slow_way), explain=True).properties[name]
    assert found.trace.steps[-1].kind == "lose"
    assert found.explanation.needs_loss is not slow_way


def test_a_message_behind_one_that_waits():
    model = """
        class Node(Machine):
            ready: bool = False
            done: bool = False
            inbox = Channel(2)

            @message(inbox)
            def first(self) -> None:
                require(self.ready)

            @message(inbox)
            def second(self) -> None:
                self.done = True
        node = Node()

        @setup
        def post() -> None:
            node.first()
            node.second()

        @eventually
        def finishes() -> bool:
            return node.done
        """
    obstacles = explained(model, "finishes").obstacles
    assert [(each.step.name, each.summary) for each in obstacles] == [
        ("second", "it waits behind first"),
        ("first", "it cannot run, because node.ready = False"),
    ]


def test_an_early_return_is_a_branch_and_a_million_arguments_cost_nothing():
    model = """
        class Lock(Machine):
            jammed: bool = True
            is_open: bool = False

            @action(fair="weak")
            def enter(self, a: Annotated[int, range(1000)], b: Annotated[int, range(1000)]) -> None:
                require(a == 0 and b == 7)
                if self.jammed:
                    return
                self.is_open = True
        lock = Lock()

        @eventually
        def opens() -> bool:
            return lock.is_open
        """
    (obstacle,) = explained(model, "opens", prune=True).obstacles
    assert (obstacle.step.title, obstacle.cause) == ("lock.enter(0, 7)", "branch")
    assert obstacle.summary == "it does not set lock.is_open, because lock.jammed = True"


def test_a_test_of_the_state_is_blamed_before_one_of_an_argument():
    model = """
        class Shop(Machine):
            stock: bool = False
            served: bool = False

            @action(fair="weak")
            def serve(self, who: Annotated[int, range(1, 6)]) -> None:
                for place in range(6):
                    if place != who:
                        continue
                    if self.stock:
                        self.served = True
        shop = Shop()

        @eventually
        def serves() -> bool:
            return shop.served
        """
    assert explained(model, "serves").obstacles[0].summary.endswith("because shop.stock = False")


def test_a_deadlock_says_who_holds_what_each_waits_for():
    explanation = explained(case_with("philosophers", "", ["no_deadlock"], n=3), "no_deadlock")
    for diner, obstacle in enumerate(explanation.obstacles[:3]):
        assert obstacle.leading
        assert obstacle.step.title == f"diners[{diner}].take(True)"
        (fork,) = (reading for fact in obstacle.facts for reading in fact.values)
        assert fork.text == f"table.taken[{(diner + 1) % 3}]"
        assert explanation.steps[fork.set_by - 1].title == "take(False)"
