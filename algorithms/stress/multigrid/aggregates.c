// Pairs nodes, then pairs the pairs, and so on.
//
// A cluster takes the neighbour that it is most stiffly tied to, unless the tie is weak beside all
// that holds their members: smoothing could not then find how the two move against each other. On
// a lattice this gives cubes of 8, squares of 4 and runs of 4. Stiff parts never merge across a
// soft one while there is a better choice.

#include "algorithms/stress/multigrid/aggregates.h"

#include <stdlib.h>

// A merge's slack is what holds the members over what ties the two: 3 for each step to a cube.
static const float FIRST_SLACK = 3.5F;
static const float NEAR_TIE = 1.1F;
static const double WANTED_SHRINKAGE = 3.2;
enum { USUAL_ROUNDS = 3 };

// A cluster goes by its leader, which is its first member.
typedef struct {
    uint32_t leader, next;
    uint32_t last, merged_in; // of a leader: its last member, and the round of its last merge
    float held;               // of a leader: the weights of all its members' links
    float tie;                // of a leader: to the cluster in hand
} member;

typedef struct {
    const rbl_level *level;
    member *members;
    uint32_t *neighbours;
    uint32_t clusters, round;
    float slack;
} pairing;

// Returns how many it lists.
static uint32_t list_neighbours(const pairing *self, uint32_t leader) {
    member *members = self->members;
    uint32_t count = 0;
    for (uint32_t node = leader; node != RBL_NO_NODE; node = members[node].next) {
        for (rbl_walk walk = rbl_walk_row(self->level, node); rbl_walk_on(&walk);) {
            const uint32_t other =
                walk.target == self->level->count ? leader : members[walk.target].leader;
            if (other != leader) {
                self->neighbours[count] = other;
                count += members[other].tie == 0;
                members[other].tie += walk.weight;
            }
        }
    }
    return count;
}

// One that has merged in this round takes only a cluster that hangs mostly on it. Near ties go to
// the earliest, which keeps the aggregates of a lattice in line.
static uint32_t choose_partner(const pairing *self, uint32_t leader, uint32_t count) {
    member *members = self->members;
    const float held = members[leader].held;
    uint32_t best = RBL_NO_NODE;
    float best_tie = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = self->neighbours[i];
        const float tie = members[other].tie;
        const bool taken = members[other].merged_in == self->round;
        const float slack = taken
                                ? 2 * held / tie
                                : held / tie * (members[other].held / (held + members[other].held));
        const float worth = taken ? tie / 4 : tie;
        members[other].tie = 0;
        if (slack <= self->slack &&
            (worth > best_tie * NEAR_TIE || (worth * NEAR_TIE > best_tie && other < best))) {
            best = other;
            best_tie = worth;
        }
    }
    return best;
}

static void merge(pairing *self, uint32_t one, uint32_t other) {
    member *members = self->members;
    const uint32_t kept = one < other ? one : other;
    const uint32_t joined = one + other - kept;
    for (uint32_t node = joined; node != RBL_NO_NODE; node = members[node].next) {
        members[node].leader = kept;
    }
    members[members[kept].last].next = joined;
    members[kept].last = members[joined].last;
    members[kept].held += members[joined].held;
    members[kept].merged_in = self->round;
    self->clusters--;
}

// Returns how many clusters still have a neighbour, or had one when they merged.
static uint32_t run_round(pairing *self) {
    uint32_t linked = 0;
    self->round++;
    for (uint32_t node = 0; node < self->level->count; node++) {
        const member *each = &self->members[node];
        if (each->leader == node && each->merged_in != self->round && each->held > 0) {
            const uint32_t count = list_neighbours(self, node);
            const uint32_t partner = choose_partner(self, node, count);
            linked += count > 0;
            if (partner != RBL_NO_NODE) {
                merge(self, node, partner);
            }
        }
    }
    return linked;
}

static void start(pairing *self) {
    const rbl_level *level = self->level;
    for (uint32_t node = 0; node < level->count; node++) {
        float held = 0;
        for (rbl_walk walk = rbl_walk_row(level, node); rbl_walk_on(&walk);) {
            held += walk.target == level->count ? 0 : walk.weight;
        }
        self->members[node] = (member){node, RBL_NO_NODE, node, .held = held};
        self->clusters += held > 0;
    }
}

void rbl_adopt(rbl_level *fine, rbl_level *coarse, uint32_t node, uint32_t parent) {
    fine->parents[node] = parent;
    if (parent < coarse->count) {
        const rbl_vec3 arm = rbl_vec3_sub(fine->centres[node], coarse->centres[parent]);
        fine->arms[node] = (rbl_packed_six){0, (float)arm.x, (float)arm.y, (float)arm.z};
        fine->next_member[node] = coarse->first_member[parent];
        coarse->first_member[parent] = node;
    }
}

static void hand_over(const pairing *self, rbl_level *fine, rbl_level *coarse) {
    const member *members = self->members;
    uint32_t parent = 0;
    fine->parents[fine->count] = coarse->count;
    for (uint32_t leader = 0; leader < fine->count; leader++) {
        if (members[leader].held == 0) {
            rbl_adopt(fine, coarse, leader, coarse->count);
        } else if (members[leader].leader == leader) {
            rbl_vec3 sum = {0};
            double count = 0;
            for (uint32_t node = leader; node != RBL_NO_NODE; node = members[node].next) {
                sum = rbl_vec3_add(sum, fine->centres[node]);
                count++;
            }
            coarse->centres[parent] = rbl_vec3_scale(sum, 1 / count);
            coarse->first_member[parent] = RBL_NO_NODE;
            for (uint32_t node = leader; node != RBL_NO_NODE; node = members[node].next) {
                rbl_adopt(fine, coarse, node, parent);
            }
            parent++;
        }
    }
}

bool rbl_aggregate(rbl_level *fine, rbl_level *coarse) {
    pairing self = {fine, RBL_NEW(fine->memory, member, fine->count),
                    RBL_NEW(fine->memory, uint32_t, fine->count), .slack = FIRST_SLACK};
    bool ready = self.members && self.neighbours;
    if (ready) {
        start(&self);
        const double wanted = self.clusters / WANTED_SHRINKAGE;
        for (uint32_t linked = 1;
             linked > 0 && (self.round < USUAL_ROUNDS || self.clusters > wanted);) {
            const uint32_t before = self.clusters;
            linked = run_round(&self);
            const bool stalled = self.clusters > wanted && before - self.clusters < before / 4 + 1;
            self.slack *= stalled ? 1.4F : 1;
        }
        ready = rbl_level_init(coarse, fine->memory, self.clusters);
    }
    if (ready) {
        hand_over(&self, fine, coarse);
    }
    RBL_FREE(fine->memory, self.members, self.neighbours);
    return ready;
}
