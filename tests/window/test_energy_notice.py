from app.world.commands import Set


def test_the_euler_preset_runs_on_under_a_notice_until_the_method_changes(desk):
    d = desk("euler", size=(640, 360))
    d.run(240)
    timeline = d.world.timeline
    assert 0 < timeline.energy_fault.t < 0.5
    assert not d.world.paused
    d.key("K")
    assert timeline.energy_fault
    d.session.perform(Set("solver.method", "rk4"))
    d.run(240)
    timeline.check_energy()
    assert timeline.energy_fault is None
