#include "scenarios/voxel/problem.h"

#include "scenarios/voxel/aim.h"
#include "scenarios/voxel/generators.h"

#include <string.h>

enum { STREAM_WORLD, STREAM_HITS };

static const struct {
    rbl_voxel_material material;
    uint8_t rgb[3];
} STUFFS[] = {
    [RBL_GLASS] = {{2500, 1}, {150, 200, 220}}, [RBL_WOOD] = {{600, 2}, {190, 150, 100}},
    [RBL_BRICK] = {{1900, 3}, {190, 120, 100}}, [RBL_CONCRETE] = {{2400, 4}, {195, 195, 190}},
    [RBL_STEEL] = {{7850, 5}, {105, 115, 130}}, [RBL_BEDROCK] = {{2700, 255}, {150, 150, 140}},
};

static void (*const GENERATE[])(rbl_canvas *canvas) = {
    [RBL_WORLD_CITY] = rbl_generate_city,
    [RBL_WORLD_NOISE] = rbl_generate_noise,
    [RBL_WORLD_TOWER_LEGS] = rbl_generate_tower_legs,
    [RBL_WORLD_BRIDGE] = rbl_generate_bridge,
    [RBL_WORLD_RING] = rbl_generate_ring,
};

// Every page is mapped here, so that no algorithm's setup pays for that.
static bool allocate_cells(rbl_voxel_problem *problem, rbl_int3 size) {
    problem->world.size = size;
    problem->world.cells = problem->cells =
        RBL_NEW(&problem->memory, uint8_t, rbl_voxel_cell_count(size));
    if (problem->cells) {
        rbl_touch(problem->cells, rbl_voxel_cell_count(size));
    }
    return problem->cells != NULL;
}

static bool load_file(rbl_voxel_problem *problem, const rbl_input *input) {
    g_autoptr(rbl_vox_scene) scene = rbl_vox_parse(input->path, input->content, NULL);
    g_assert(scene); // the schema has checked it
    if (!allocate_cells(problem, scene->size)) {
        return false;
    }
    rbl_vox_flatten(scene, problem->cells);
    problem->palette = scene->palette;
    static const rbl_stuff STUFF_OF[] = {
        [RBL_VOX_PLAIN] = RBL_CONCRETE, [RBL_VOX_METAL] = RBL_STEEL, [RBL_VOX_GLASS] = RBL_GLASS};
    for (size_t i = 1; i < RBL_VOXEL_MATERIAL_COUNT; i++) {
        problem->world.materials[i] = STUFFS[STUFF_OF[scene->finish[i]]].material;
    }
    return true;
}

static bool generate(rbl_voxel_problem *problem, const rbl_value *values, GArray *sections) {
    const int32_t edge = (int32_t)values[RBL_VOXEL_KEY_SIZE].number;
    if (!allocate_cells(problem, (rbl_int3){edge, edge, edge})) {
        return false;
    }
    rbl_canvas canvas = {
        .edge = edge,
        .cells = problem->cells,
        .random = rbl_random_stream((uint64_t)values[RBL_KEY_SEED].number, STREAM_WORLD),
        .density = values[RBL_VOXEL_KEY_DENSITY].number,
        .script = problem->hits,
        .sections = sections,
    };
    GENERATE[(size_t)values[RBL_VOXEL_KEY_GENERATOR].number](&canvas);
    for (size_t i = 1; i < RBL_VOXEL_MATERIAL_COUNT; i++) {
        const size_t stuff = i < RBL_COUNT(STUFFS) ? i : RBL_CONCRETE;
        problem->world.materials[i] = STUFFS[stuff].material;
        memcpy(problem->palette.rgb[i], STUFFS[stuff].rgb, 3);
    }
    return true;
}

static void change_materials(rbl_voxel_world *world, const GPtrArray *records) {
    for (guint i = 0; records && i < records->len; i++) {
        const rbl_value *fields = ((const rbl_settings *)records->pdata[i])->values;
        const double *colours = fields[RBL_MATERIAL_KEY_COLOURS].vector;
        for (size_t colour = (size_t)colours[0]; colour <= (size_t)colours[1]; colour++) {
            if (fields[RBL_MATERIAL_KEY_DENSITY].present) {
                world->materials[colour].density =
                    (uint16_t)fields[RBL_MATERIAL_KEY_DENSITY].number;
            }
            if (fields[RBL_MATERIAL_KEY_STRENGTH].present) {
                world->materials[colour].strength =
                    (uint8_t)fields[RBL_MATERIAL_KEY_STRENGTH].number;
            }
        }
    }
}

static rbl_int3 to_int3(const rbl_value *value) {
    return (rbl_int3){(int32_t)value->vector[0], (int32_t)value->vector[1],
                      (int32_t)value->vector[2]};
}

// Listed hits take the place of a generator's own.
static void list_hits(GArray *hits, const GPtrArray *records) {
    g_array_set_size(hits, 0);
    for (guint i = 0; i < records->len; i++) {
        const rbl_value *fields = ((const rbl_settings *)records->pdata[i])->values;
        const rbl_voxel_hit hit = {
            .kind = (rbl_hit_kind)fields[RBL_HIT_KEY_SHAPE].number,
            .centre = to_int3(&fields[RBL_HIT_KEY_AT]),
            .radius = (int32_t)fields[RBL_HIT_KEY_RADIUS].number,
            .normal = to_int3(&fields[RBL_HIT_KEY_NORMAL]),
            .thickness = (int32_t)fields[RBL_HIT_KEY_THICKNESS].number,
            .strength = (uint8_t)fields[RBL_HIT_KEY_STRENGTH].number,
        };
        g_array_append_val(hits, hit);
    }
}

static int32_t lowest_occupied_layer(const rbl_voxel_world *world) {
    for (size_t i = 0; i < rbl_voxel_cell_count(world->size); i++) {
        if (world->cells[i]) {
            return (int32_t)(i / rbl_voxel_index(world->size, 0, 0, 1));
        }
    }
    return 0;
}

rbl_voxel_problem *rbl_voxel_problem_new(const rbl_scenario *scenario) {
    const rbl_value *values = scenario->settings->values;
    g_autoptr(rbl_voxel_problem) problem = g_new0(rbl_voxel_problem, 1);
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(rbl_voxel_hit));
    problem->hits = g_array_new(FALSE, FALSE, sizeof(rbl_voxel_hit));
    const rbl_input *file = values[RBL_VOXEL_KEY_FILE].input;
    if (!(file ? load_file(problem, file) : generate(problem, values, sections))) {
        return NULL;
    }

    rbl_voxel_world *world = &problem->world;
    const rbl_value *ground = &values[RBL_VOXEL_KEY_GROUND];
    world->ground = ground->present ? (int32_t)ground->number : lowest_occupied_layer(world);
    world->voxel_size = values[RBL_VOXEL_KEY_VOXEL_SIZE].number;
    world->connectivity =
        (rbl_connectivity)g_ascii_strtoll(values[RBL_VOXEL_KEY_CONNECTIVITY].text, NULL, 10);
    change_materials(world, values[RBL_VOXEL_KEY_MATERIALS].records);

    if (values[RBL_VOXEL_KEY_HITS].present) {
        list_hits(problem->hits, values[RBL_VOXEL_KEY_HITS].records);
    }
    const guint steps = (guint)values[RBL_KEY_STEPS].number;
    const rbl_aim aim = {
        .random = rbl_random_stream((uint64_t)values[RBL_KEY_SEED].number, STREAM_HITS),
        .radius = (int32_t)values[RBL_VOXEL_KEY_BLAST_RADIUS].number,
        .cuts = values[RBL_VOXEL_KEY_BLAST_CUTS].number,
        .sections = sections,
    };
    if (rbl_aim_hits(world, aim, problem->hits, steps) != RBL_OK) {
        return NULL;
    }
    g_array_set_size(problem->hits, steps);
    return g_steal_pointer(&problem);
}

void rbl_voxel_problem_free(rbl_voxel_problem *problem) {
    rbl_free(&problem->memory, problem->cells);
    g_array_unref(problem->hits);
    g_free(problem);
}
