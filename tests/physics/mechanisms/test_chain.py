import numpy as np
import pytest
from numpy.testing import assert_allclose

from physics import Chain, InvalidValue, Link, Runaway, simulate, terms
from physics.arrays import ensemble_of
from physics.forces.hand import Hand
from physics.integrate.methods import RK4
from physics.integrate.solver import Solver
from physics.integrate.stepper import Stepper
from tests.physics.specimens import LINKS, SPECIMENS, starts

HUB = Link("revolute", l=0)
BEAD = Link("prismatic", l=0)


@pytest.mark.parametrize(
    ("links", "q", "v", "until", "wanted"),
    [
        (
            [Link(m=1.0, l=0.7), Link(m=0.8, l=0.5), Link(m=1.3, l=0.4)], [0.5, 0.4, -0.9], [0, 0, 0], 2,
            [-2.759245594936938, 1.373272344086479, -3.0650695137786266,
             6.5284555350745235, -8.496504689774433, 0.9040901120908967],
        ),
        (
            [Link("revolute", m=1.2, l=0.5, lg=0.2, i=0.04), Link("prismatic", m=0.9, l=0.3, lg=0.1, i=0.02),
             Link("revolute", m=0.5, l=0.4, lg=0.3, i=0.01)], [0.5, 0.2, -1], [1, 0, 2], 1.5,
            [-1.5614250530810172, 9.044431363393443, 7.0944767994948625,
             -0.10955869093872901, 14.604660688826202, 3.9129667983474223],
        ),
    ],
)  # fmt: skip
def test_reference_states(links, q, v, until, wanted):
    """From heyoka 7.13 in extended precision, confirmed by Pinocchio 4.1."""
    run = simulate(Chain(links), q, v, [until])
    assert_allclose([*run.q[0], *run.v[0]], wanted, rtol=0, atol=1e-6)


def test_a_two_link_chain_is_the_two_link_arm():
    arm = SPECIMENS["arm"]
    chain = Chain([Link(), Link()], **LINKS)
    q, v = starts(arm, 5)
    assert_allclose(simulate(chain, q, v, [2]).q, simulate(arm, q, v, [2]).q, rtol=0, atol=1e-8)
    wanted = terms(arm, q[0], v[0]).as_dict()
    for key, value in terms(chain, q[0], v[0]).as_dict().items():
        assert_allclose(value, wanted[key], rtol=0, atol=1e-11, err_msg=key)


def test_link_values_are_parameters_and_only_given_ones_are_kept():
    chain = Chain([{"joint": "revolute", "l": 2}, Link("prismatic", m=3)], g=1).replace(l1=4, b2=0.5, m2=None)
    assert (chain.lg1, chain.m2, chain.g) == (4, 1, 1)
    assert chain.links == (Link("revolute", l=4), Link("prismatic", b=0.5))
    assert repr(chain) == "Chain([Link('revolute', l=4.0), Link('prismatic', b=0.5)], g=1.0)"
    assert Chain([Link("revolute")]) != Chain([Link("prismatic")])


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ([], "^links .*1 to 20"),
        ([Link()] * 21, "^links .*1 to 20"),
        ("revolute", "^links "),
        (Link(), "^links "),
        ([Link(), 3], "^links .*link 2"),
        ([Link(), {"joint": "ball"}], "^joint = 'ball'.*link 2"),
        ([Link(), {"mass": 2}], "^mass .*link 2"),
        ([Link(), Link(m=0)], "^m2 .*link 2"),
        ([Link(), Link(l=-1)], "^l2 .*link 2"),
        ([Link(), HUB], "^lg2 .*link 2.*singular"),
        ([Link(), HUB, Link()], "^lg2 .*link 2.*singular"),
        ([BEAD, HUB, Link(i=1)], "^lg2 .*link 2.*singular"),
        ([Link(lg=0), Link()], "^lg1 .*link 1.*singular"),
        ([Link("prismatic", m=1e-20), BEAD], "^m1 .*link 1.*singular"),
    ],
)
def test_a_bad_chain_is_refused_naming_the_link(links, message):
    with pytest.raises(InvalidValue, match=message):
        Chain(links)


def test_a_chain_with_singular_poses_runs_until_it_meets_one():
    chain = Chain([HUB, BEAD], g=0)
    assert simulate(chain, [0, 1], [0, -1], [0.8]).q[0, 1] == pytest.approx(0.2)
    with pytest.raises(Runaway, match="link 1"):
        simulate(chain, [0, 1], [0, -1], [1.2])
    with pytest.raises(InvalidValue, match="link 1"):
        simulate(chain, [[0, 1]] * 5000 + [[0, 0]], times=[1])


@pytest.mark.parametrize("links", [[Link(l=0, i=1)], [BEAD], [HUB, BEAD], [Link(), Link(l=0, i=0.1)]])
def test_links_with_no_length_can_be_held(links):
    chain = Chain(links)
    assert 0 < chain.reach < 3
    for part in range(chain.size):
        rows = ensemble_of(np.ones(chain.size))
        before = chain.energies(rows).sum()
        rows = Solver(Stepper(chain, RK4, [Hand.grabbing(chain, part, 0.5, (0.9, 0.4))]), rows).rows_at(0.1)
        assert chain.energies(rows).sum() - rows[-2, 0] == pytest.approx(before, abs=1e-7)
