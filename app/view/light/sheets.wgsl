// The GPU's counterpart of sheets.py. It follows light.wgsl, in one module.

// The mean, over the pixel that begins at `edge`, of a ramp that rises from 0 to 1 in the distance `width`.
fn soft_step(edge: f32, width: f32) -> f32 {
    let enters = clamp(edge, 0.0, width);
    let leaves = clamp(edge + 1.0, 0.0, width);
    return (leaves - enters) * (leaves + enters) / (2.0 * width) + saturate(edge + 1.0 - width);
}

// A sheet fills two marks. Its threads take turns along its longer axis, x here.
@compute @workgroup_size(GROUP_SIZE)
fn add_sheets(@builtin(global_invocation_id) id: vec3u) {
    let sheet = id.x / THREADS_PER_LINE;
    if sheet >= job.count {
        return;
    }
    let mark = marks[2u * (job.first + sheet)];
    let more = marks[2u * (job.first + sheet) + 1u];
    let sweeps = vec2f(more.x0, more.y0);
    let slide = max(1.0, more.x1);
    let gaps = vec2f(more.y1, more.shade);
    let joined = more.amount;

    let steep = abs(mark.y1 - mark.y0) > abs(mark.x1 - mark.x0);
    let start = select(vec2f(mark.x0, mark.y0), vec2f(mark.y0, mark.x0), steep);
    let run = select(vec2f(mark.x1, mark.y1), vec2f(mark.y1, mark.x1), steep) - start;
    let extent = length(run);
    if !(extent > 1e-3 && extent < 1e6) {
        return;
    }
    let columns = vec2f(0.0, f32(job.width));
    let rows = vec2f(f32(job.top), f32(job.bottom));
    let a_limits = select(columns, rows, steep);
    let b_limits = select(rows, columns, steep);
    let slope = run.y / run.x;
    let stretch = sqrt(1.0 + slope * slope);
    let thinnest = select(job.size * stretch, 1.0, job.size <= 1.0);
    let widest = max(thinnest, max(abs(sweeps.x), abs(sweeps.y)) * stretch) + joined * OPEN_GAP * stretch;
    let overhang = slide / 2.0 + widest / 3.0 + 1.0;
    let begin = clamp(start.x + min(run.x, 0.0) - overhang, a_limits.x, a_limits.y);
    let end = clamp(start.x + max(run.x, 0.0) + overhang, a_limits.x, a_limits.y);
    let skew = clamp((sweeps.y - sweeps.x) / run.x, -0.2, 0.2) * slope / 4.0;
    let colour = colour_of(mark) * (PIXEL_STEPS * stretch);
    let row = job.first_row + job.first + sheet;
    for (var a = i32(begin) + i32(id.x % THREADS_PER_LINE); f32(a) < end; a += i32(THREADS_PER_LINE)) {
        let gone = f32(a) + 0.5 - start.x;
        let share = saturate(gone / run.x);
        let swept = mix(sweeps.x, sweeps.y, share);
        let sweep = max(thinnest, abs(swept) * stretch);
        let gap = abs(mix(gaps.x, gaps.y, share));
        let fill = max(0.01, joined * max(1.0, gap * stretch * (1.0 - smoothstep(FILLED_GAP, OPEN_GAP, gap))));
        let low = start.y + gone * slope + swept * skew - (sweep + fill) / 2.0;
        for (var b = i32(clamp(low, b_limits.x, b_limits.y)); f32(b) < min(low + sweep + fill, b_limits.y); b++) {
            let across = soft_step(f32(b) - low, fill) - soft_step(f32(b) - low - sweep, fill);
            let along = dot(vec2f(gone, f32(b) + 0.5 - start.y), run) / (extent * slide) + 0.5;
            let covered = saturate(along) - saturate(along - extent / slide);
            add(select(a, b, steep), select(b, a, steep), colour * (across * covered / sweep), row);
        }
    }
}
