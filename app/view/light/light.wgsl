// The GPU's counterpart of adding.py and developing.py. device.py puts the shared constants in front.
//
// Sums are integers, which can be added atomically and give the same total in any order.

struct Job {
    width: i32,       // of the picture, or of the glow's grid while that is drawn
    top: i32,         // the rows that are drawn
    bottom: i32,
    first_row: u32,   // in the whole list of marks, of the first one in `marks`
    first: u32,       // the part of `marks` that this dispatch draws
    count: u32,
    size: f32,        // a dot's radius, or a line's thickness
    samples: u32,
    cell: i32,
    grid_width: i32,
    grid_height: i32,
    tap_count: i32,
    background: vec4f,
    hot: vec4f,
}

struct Mark { x0: f32, y0: f32, x1: f32, y1: f32, shade: f32, amount: f32 }

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> marks: array<Mark>;
@group(0) @binding(2) var<storage, read> palette: array<vec4f>;
@group(0) @binding(3) var<storage, read> taps: array<f32>;
@group(0) @binding(4) var<storage, read_write> sums: array<atomic<u32>>;  // four for each pixel
// Until a pixel is developed, it says whether its sums have overflowed.
@group(0) @binding(5) var<storage, read_write> pixels: array<atomic<u32>>;
// The glow's grid twice over: blurred along its rows, and then along its columns too.
@group(0) @binding(6) var<storage, read_write> glow: array<vec4f>;
@group(0) @binding(7) var<storage, read> layer: array<vec4f>;  // sums for whole rows, from job.first_row on

// Steps in a weight of 1. A pixel overflows at 16,384, where it is within half a level of the hottest colour.
const PIXEL_STEPS = 262144.0;
const GLOW_STEPS = 1024.0;  // a cell is blurred afterwards, so it needs range rather than precision
const MOST_STEPS = 4294967040.0;

// From 0 to 1, and always the same for the same numbers.
fn noise(a: u32, b: u32) -> f32 {
    var bits = a * 0x9E3779B1u + b * 0x85EBCA77u;
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    bits = (bits ^ (bits >> 12u)) * 0x297A2D39u;
    return f32(bits >> 8u) / 16777216.0;
}

// Rounding at random keeps the mean, even where each of ten million rods gives less than a step.
fn add(x: i32, y: i32, steps: vec4f, row: u32) {
    if x < 0 || x >= job.width || y < job.top || y >= job.bottom || steps.a <= 0.0 {
        return;
    }
    let pixel = u32((y - job.top) * job.width + x);
    let whole = vec4u(min(steps + noise(row, u32(y * job.width + x)), vec4f(MOST_STEPS)));
    atomicAdd(&sums[4u * pixel], whole.r);
    atomicAdd(&sums[4u * pixel + 1u], whole.g);
    atomicAdd(&sums[4u * pixel + 2u], whole.b);
    // No colour exceeds the weight, so the weight is the first to overflow.
    let before = atomicAdd(&sums[4u * pixel + 3u], whole.a);
    if before + whole.a < before || steps.a >= MOST_STEPS {
        atomicStore(&pixels[pixel], 1u);
    }
}

fn sums_at(pixel: u32) -> vec4f {
    let at = 4u * pixel;
    return vec4f(vec4u(
        atomicLoad(&sums[at]), atomicLoad(&sums[at + 1u]), atomicLoad(&sums[at + 2u]), atomicLoad(&sums[at + 3u]),
    ));
}

// Each part runs from 0 to the mark's amount.
fn colour_of(mark: Mark) -> vec4f {
    return vec4f(palette[u32(mark.shade)].rgb / 255.0, 1.0) * mark.amount;
}

// One thread adds one row of pixels, of one sample of one dot.
fn add_dot_row(thread: u32, steps: f32) {
    let small = job.size <= SMALL_DOT;
    let radius = select(job.size, 1.0, small);
    let side = u32(ceil(2.0 * radius));
    let dot = thread / (side * job.samples);
    if dot >= job.count {
        return;
    }
    let mark = marks[job.first + dot];
    let row = job.first_row + job.first + dot;
    let phase = f32((row * PHASE_STEP) % PHASES) / f32(PHASES);
    let along = (f32(thread / side % job.samples) + phase) / f32(job.samples);
    let start = vec2f(mark.x0, mark.y0);
    let centre = start + along * (vec2f(mark.x1, mark.y1) - start) - 0.5;
    let in_columns = centre.x > -radius && centre.x < f32(job.width) + radius;
    if !(in_columns && centre.y > f32(job.top) - radius && centre.y < f32(job.bottom) + radius) {
        return;
    }
    let peak = select(3.0 / (3.14159265 * radius * radius), 1.0, small);
    let colour = colour_of(mark) * (peak * steps / f32(job.samples));
    let corner = vec2i(floor(centre - radius)) + 1;
    let y = corner.y + i32(thread % side);
    for (var x = corner.x; x < corner.x + i32(side); x++) {
        let away = abs(vec2f(f32(x), f32(y)) - centre) / radius;
        let inside = max(0.0, 1.0 - away.x * away.x - away.y * away.y);
        let share = select(inside * inside, (1.0 - away.x) * (1.0 - away.y), small);
        add(x, y, colour * share, row * job.samples + thread / side % job.samples);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn add_dots(@builtin(global_invocation_id) id: vec3u) {
    add_dot_row(id.x, PIXEL_STEPS);
}

@compute @workgroup_size(GROUP_SIZE)
fn add_glow_dots(@builtin(global_invocation_id) id: vec3u) {
    add_dot_row(id.x, GLOW_STEPS);
}

// A line's threads take turns along its longer axis, x here, and spread each step's light along the other.
@compute @workgroup_size(GROUP_SIZE)
fn add_lines(@builtin(global_invocation_id) id: vec3u) {
    let line = id.x / THREADS_PER_LINE;
    if line >= job.count {
        return;
    }
    let mark = marks[job.first + line];
    let extent = abs(vec2f(mark.x1 - mark.x0, mark.y1 - mark.y0));
    if !(extent.x + extent.y > 1e-6 && extent.x + extent.y < 1e15) {
        return;
    }
    let steep = extent.y > extent.x;
    let start = select(vec2f(mark.x0, mark.y0), vec2f(mark.y0, mark.x0), steep);
    let finish = select(vec2f(mark.x1, mark.y1), vec2f(mark.y1, mark.x1), steep);
    let limits = vec2f(select(vec2i(0, job.width), vec2i(job.top, job.bottom), steep));
    let slope = (finish.y - start.y) / (finish.x - start.x);
    let length_per_step = sqrt(1.0 + slope * slope);
    let across = select(job.size * length_per_step, 1.0, job.size <= 1.0);
    let colour = colour_of(mark) * (PIXEL_STEPS * length_per_step / across);
    let anchor = select(start, finish, abs(finish.x) < abs(start.x));  // the nearer end is the more precise
    let begin = clamp(min(start.x, finish.x), limits.x, limits.y);
    let end = clamp(max(start.x, finish.x), limits.x, limits.y);
    let row = job.first_row + job.first + line;
    for (var a = i32(begin) + i32(id.x % THREADS_PER_LINE); f32(a) < end; a += i32(THREADS_PER_LINE)) {
        let covered = min(f32(a + 1), end) - max(f32(a), begin);
        let low = clamp(anchor.y + (f32(a) + 0.5 - anchor.x) * slope - across / 2.0, -1e6, 1e6);
        for (var b = i32(floor(low)); f32(b) < low + across; b++) {
            let overlap = min(f32(b + 1), low + across) - max(f32(b), low);
            add(select(a, b, steep), select(b, a, steep), colour * (covered * overlap), row);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn add_layer(@builtin(global_invocation_id) id: vec3u) {
    if id.x < job.count {
        let steps = vec4f(layer[id.x].rgb / 255.0, layer[id.x].a) * PIXEL_STEPS;
        add(i32(id.x) % job.width, i32(job.first_row) + i32(id.x) / job.width, steps, 0u);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn blur_rows(@builtin(global_invocation_id) id: vec3u) {
    let at = i32(id.x);
    if at >= job.grid_width * job.grid_height {
        return;
    }
    let x = at % job.grid_width;
    let reach = job.tap_count / 2;
    var total = vec4f(0.0);
    for (var offset = max(-reach, -x); offset <= min(reach, job.grid_width - 1 - x); offset++) {
        total += sums_at(u32(at + offset)) * taps[offset + reach];
    }
    glow[at] = total / GLOW_STEPS;
}

@compute @workgroup_size(GROUP_SIZE)
fn blur_columns(@builtin(global_invocation_id) id: vec3u) {
    let at = i32(id.x);
    let cells = job.grid_width * job.grid_height;
    if at >= cells {
        return;
    }
    let y = at / job.grid_width;
    let reach = job.tap_count / 2;
    var total = vec4f(0.0);
    for (var offset = max(-reach, -y); offset <= min(reach, job.grid_height - 1 - y); offset++) {
        total += glow[at + offset * job.grid_width] * taps[offset + reach];
    }
    glow[cells + at] = total;
}

fn glow_at(x: i32, y: i32) -> vec4f {
    let place = max((vec2f(f32(x), f32(y)) + 0.5) / f32(job.cell) - 0.5, vec2f(0.0));
    let share = fract(place);
    let above = job.grid_width * (job.grid_height + i32(place.y)) + i32(place.x);
    let below = above + job.grid_width;
    return mix(mix(glow[above], glow[above + 1], share.x), mix(glow[below], glow[below + 1], share.x), share.y);
}

@compute @workgroup_size(GROUP_SIZE)
fn develop(@builtin(global_invocation_id) id: vec3u) {
    let pixel = i32(id.x);
    if pixel >= job.width * (job.bottom - job.top) {
        return;
    }
    let light = sums_at(id.x) / PIXEL_STEPS + glow_at(pixel % job.width, job.top + pixel / job.width);
    let weight = light.a + 1e-12;
    let strength = sqrt(weight / (weight + 1.0));
    let over_blue = light.rg - light.b;
    let below_lime = (LIME * over_blue.r - over_blue.g) * (1.0 - GOLD) / (LIME - 1.0);
    let yellowness = max(0.0, min(over_blue.g - GOLD * over_blue.r, below_lime));
    let gilded = light.rgb - vec3f(0.0, (1.0 - strength) * yellowness, 0.0);
    let tint = mix(255.0 * gilded / weight, job.hot.rgb, weight / (weight + WHITE_HOT));
    let colour = select(mix(job.background, vec4f(tint, 255.0), strength), job.hot, atomicLoad(&pixels[id.x]) != 0u);
    atomicStore(&pixels[id.x], pack4x8unorm(colour.bgra / 255.0));
}
