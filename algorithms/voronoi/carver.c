#include "algorithms/voronoi/carver.h"

#include "algorithms/core/forest.h"

#include <string.h>

static const uint32_t UNSET = UINT32_MAX;

rbl_carver rbl_carver_for(const rbl_domain *domain, rbl_collector *collector, uint32_t thread) {
    rbl_memory *memory = domain->context.memory;
    return (rbl_carver){collector,          thread,
                        .cutter = {domain}, .facer = {domain, {memory}, {memory}},
                        .piece = {memory},  .outsides = {memory}};
}

static rbl_shell *shell_of_face(const rbl_carver *carver, const rbl_mesh *mesh, uint32_t face) {
    return &carver->shells.items[carver->shell_of.items[mesh->corners[mesh->faces[face].first]]];
}

// Numbers the shells in `shell_of`, for each vertex that a face uses.
static bool find_shells(rbl_carver *carver, const rbl_wire *wire, const rbl_mesh *mesh) {
    rbl_memory *memory = carver->piece.memory;
    if (!RBL_RESIZE(memory, carver->shell_of, mesh->vertex_count) ||
        !RBL_RESIZE(memory, carver->numbers, mesh->vertex_count) ||
        !RBL_RESIZE(memory, carver->order, mesh->face_count)) {
        return false;
    }
    uint32_t *parent = carver->shell_of.items;
    uint32_t *parts = carver->numbers.items;
    rbl_forest_start(parent, mesh->vertex_count);
    memset(parts, 0, mesh->vertex_count * sizeof *parts);
    for (uint32_t i = 0; i < wire->edge_count; i++) {
        parts[wire->edges[i].from] = parts[wire->edges[i].to] = wire->edges[i].part;
    }
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const uint32_t *corners = mesh->corners + mesh->faces[f].first;
        for (uint32_t k = 1; k < mesh->faces[f].count; k++) {
            rbl_forest_unite(parent, corners[0], corners[k]);
        }
    }
    carver->shells.count = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (parent[v] != v) {
            parent[v] = parent[parent[v]];
            continue;
        }
        parent[v] = (uint32_t)carver->shells.count;
        const rbl_shell shell = {mesh->vertices[v], RBL_EMPTY_BOX, 0, parts[v], parent[v]};
        if (!RBL_PUSH(memory, carver->shells, shell)) {
            return false;
        }
    }
    return true;
}

// Lists the faces under the owner of their shell, and keeps their order.
static void group_faces(rbl_carver *carver, const rbl_mesh *mesh) {
    rbl_shell *shells = carver->shells.items;
    for (size_t i = 0; i < carver->shells.count; i++) {
        shells[i].count = 0;
    }
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        shells[shell_of_face(carver, mesh, f)->owner].count++;
    }
    for (uint32_t i = 0, used = 0; i < carver->shells.count; i++) {
        shells[i].first = used;
        used += shells[i].count;
        shells[i].count = 0;
    }
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        rbl_shell *owner = &shells[shell_of_face(carver, mesh, f)->owner];
        carver->order.items[owner->first + owner->count++] = f;
    }
}

// Counts the faces that a ray from the point passes out of, less those that it passes into.
static bool encloses(const rbl_carver *carver, const rbl_mesh *mesh, const rbl_shell *shell,
                     rbl_vec3 point) {
    const rbl_vec3 ray = rbl_vec3_unit((rbl_vec3){0.2673, 0.5917, 0.7603});
    const rbl_flat_view view = rbl_flat_view_of(point, ray);
    int32_t winding = 0;
    for (uint32_t i = 0; i < shell->count; i++) {
        const rbl_face face = mesh->faces[carver->order.items[shell->first + i]];
        int32_t turns = 0;
        rbl_vec2 a = rbl_flatten(&view, rbl_mesh_corner(mesh, face, face.count - 1));
        for (uint32_t k = 0; k < face.count; k++) {
            const rbl_vec2 b = rbl_flatten(&view, rbl_mesh_corner(mesh, face, k));
            const bool rises = b.y > a.y;
            if ((a.y > 0) != (b.y > 0) && (rises ? a.x * b.y > a.y * b.x : a.x * b.y < a.y * b.x)) {
                turns += rises ? 1 : -1;
            }
            a = b;
        }
        const rbl_vec3 way = rbl_vec3_sub(rbl_mesh_corner(mesh, face, 0), point);
        winding +=
            turns != 0 && turns * rbl_vec3_dot(rbl_face_area(mesh, face), way) > 0 ? turns : 0;
    }
    return winding > 0;
}

// Gives each cavity to the smallest piece around it.
static bool place_cavities(rbl_carver *carver, const rbl_mesh *mesh) {
    rbl_shell *shells = carver->shells.items;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        rbl_shell *shell = shell_of_face(carver, mesh, f);
        const rbl_vec3 way = rbl_vec3_sub(rbl_mesh_corner(mesh, mesh->faces[f], 0), shell->point);
        shell->volume += rbl_vec3_dot(way, rbl_face_area(mesh, mesh->faces[f])) / 3;
        shell->bounds = rbl_box_join(shell->bounds, rbl_face_bounds(mesh, mesh->faces[f]));
    }
    rbl_box_tree *outsides = &carver->outsides;
    outsides->items.count = 0;
    bool fine = true;
    for (uint32_t i = 0; fine && i < carver->shells.count; i++) {
        fine = shells[i].volume <= 0 ||
               RBL_PUSH(outsides->memory, outsides->items, (rbl_box_item){shells[i].bounds, i});
    }
    fine = fine && rbl_box_tree_build(outsides);
    for (uint32_t i = 0; fine && i < carver->shells.count; i++) {
        rbl_shell *cavity = &shells[i];
        rbl_box_search search = {outsides, {cavity->point, cavity->point}};
        for (uint32_t k = 0; cavity->volume < 0 && rbl_box_search_next(&search, &k);) {
            if (shells[k].part != cavity->part || shells[k].volume <= -cavity->volume) {
                continue;
            }

            // The first candidate needs no test unless a rival appears.
            const rbl_shell *holder = &shells[cavity->owner];
            if (holder == cavity || (encloses(carver, mesh, &shells[k], cavity->point) &&
                                     (shells[k].volume < holder->volume ||
                                      !encloses(carver, mesh, holder, cavity->point)))) {
                cavity->owner = k;
            }
        }
    }
    return fine;
}

static bool collect(rbl_carver *carver, const rbl_mesh *mesh, const rbl_shell *shell,
                    uint32_t site) {
    rbl_mesh_buffer *piece = &carver->piece;
    uint32_t *numbers = carver->numbers.items;
    rbl_mesh_empty(piece);
    for (uint32_t i = 0; i < shell->count; i++) {
        const rbl_face face = mesh->faces[carver->order.items[shell->first + i]];
        piece->faces.items[piece->faces.count++] =
            (rbl_face){(uint32_t)piece->corners.count, face.count, face.across};
        for (uint32_t k = 0; k < face.count; k++) {
            const uint32_t vertex = mesh->corners[face.first + k];
            if (numbers[vertex] == UNSET) {
                numbers[vertex] = (uint32_t)piece->vertices.count++;
                piece->vertices.items[numbers[vertex]] = mesh->vertices[vertex];
            }
            piece->corners.items[piece->corners.count++] = numbers[vertex];
        }
    }
    const rbl_mesh whole = rbl_mesh_view(piece);
    return rbl_collector_add(carver->collector, carver->thread, &whole, (rbl_vec3){0}, site,
                             shell->part);
}

bool rbl_carve(rbl_carver *carver, const rbl_wire *solid, const rbl_wall *walls,
               uint32_t wall_count, uint32_t site) {
    rbl_wire wire = *solid;
    bool fine = true;
    for (uint32_t i = 0; fine && i < wall_count; i++) {
        fine =
            rbl_wire_cut(&carver->cutter, &wire, &walls[i], rbl_wire_spare(&wire, carver->buffers));
    }
    fine = fine && rbl_wire_make_faces(&carver->facer, &wire, walls, wall_count);
    rbl_mesh mesh = rbl_mesh_view(&carver->facer.faces);
    mesh.vertices = wire.vertices;
    mesh.vertex_count = wire.vertex_count;
    if (!fine || mesh.face_count == 0) {
        return fine;
    }
    if (!find_shells(carver, &wire, &mesh) ||
        !rbl_mesh_reserve(&carver->piece, mesh.vertex_count, mesh.face_count, mesh.corner_count)) {
        return false;
    }
    group_faces(carver, &mesh);
    if (shell_of_face(carver, &mesh, 0)->count < mesh.face_count) {
        fine = place_cavities(carver, &mesh);
        group_faces(carver, &mesh);
    }
    memset(carver->numbers.items, 0xff, mesh.vertex_count * sizeof *carver->numbers.items);
    for (size_t i = 0; fine && i < carver->shells.count; i++) {
        fine = collect(carver, &mesh, &carver->shells.items[i], site);
    }
    return fine;
}

void rbl_carver_release(rbl_carver *carver) {
    rbl_memory *memory = carver->piece.memory;
    rbl_wire_cutter_release(&carver->cutter);
    rbl_wire_buffer_release(memory, &carver->buffers[0]);
    rbl_wire_buffer_release(memory, &carver->buffers[1]);
    rbl_wire_facer_release(&carver->facer);
    rbl_mesh_release(&carver->piece);
    rbl_box_tree_release(&carver->outsides);
    rbl_free(memory, carver->shells.items);
    rbl_free(memory, carver->shell_of.items);
    rbl_free(memory, carver->numbers.items);
    rbl_free(memory, carver->order.items);
}
