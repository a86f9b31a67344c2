#include "harness/families/audio/fidelity.h"
#include "harness/families/audio/metrics.h"
#include "harness/families/audio/snapshot.h"
#include "harness/families/list.h"
#include "harness/families/trial_loop.h"

#include <xxhash.h>

#define LOWER .better = RBL_LOWER_IS_BETTER

static const rbl_metric METRICS[] = {
    {"events", "events", "in the scenario's steps", .headline = true},
    {"sounds", "sounds", "made by those events; a bend makes several"},
    {"scored_sounds", "sounds", "that start within 60 dB of the loudest moment", .headline = true},
    {"peak_voices", "voices", "at any sample, with fades and textures", RBL_MAX, .headline = true},
    {"mean_voices", "voices", "the same, over all samples", RBL_MEAN},
    {"loudness_error", "LU", "of the integrated loudness, against `unlimited`", LOWER,
     .headline = true},
    {"momentary_error", "LU", "the same in the worst 400 ms", LOWER},
    {"spectral_distance", "dB", "over third-octave bands and time", LOWER, .headline = true},
    {"spectral_floor", "dB", "the same between unlimited mixes that differ only in phase",
     .headline = true},
    {"spectral_excess", "dB", "the distance less the floor", LOWER},
    {"salient_onsets", "sounds", "that start with a tenth of the mix's energy"},
    {"onsets_missed", "sounds", "of those, not heard for their first 50 ms", LOWER,
     .headline = true},
    {"priority_cues", "sounds", "of the highest priority, if that is over the debris's"},
    {"priority_lost", "sounds", "of those, not heard whole", LOWER, .headline = true},
    {"voices_cut", "cuts", "times that a sound lost its voice", RBL_SUM, RBL_LOWER_IS_BETTER},
    {"click_energy", "ppm", "of the fades' clicks, over the reference's energy", LOWER},
    {"direction_error", "degrees", "of the stereo image, averaged over time", LOWER},
    {"played", "sounds", "heard whole"},
    {"rejected", "sounds", "dropped, and never heard"},
    {"stolen", "sounds", "dropped while they played"},
    {"virtualised", "sounds", "with no voice for some or all of their time"},
    {"merged", "sounds", "that went into a texture"},
    {"unfinished", "sounds", "still live when the steps ended"},
};

static const rbl_tolerance TOLERANCES[] = {
    {.metric = "spectral_distance", .most = 1, .share = 1, .share_of = "spectral_floor"},
    {.metric = "loudness_error", .most = 1},
    {.metric = "onsets_missed", .share = 0.1, .share_of = "salient_onsets"},
    {.metric = "priority_lost", .most = 0},
};

static rbl_role role_of(G_GNUC_UNUSED const rbl_record *scenario, const rbl_record *trial) {
    if (rbl_trial_is_built_in(trial, rbl_audio_unlimited.about.name)) {
        return RBL_ROLE_BASELINE;
    }
    return rbl_trial_metric(trial, "scored_sounds") > 0 ? RBL_ROLE_CANDIDATE : RBL_ROLE_UNTESTED;
}

static const rbl_about *algorithm_at(size_t index) {
    const rbl_audio_algorithm *found = rbl_audio_algorithm_at(index);
    return found ? &found->about : NULL;
}

struct rbl_trial_state {
    const rbl_job *job;
    rbl_meter *meter;
    rbl_audio_workload workload;
    rbl_audio_solver solver;
    uint64_t idle_digest; // of a silent frame with no live sounds

    // The current frame.
    uint32_t first_sound, sound_count; // its new sounds
    size_t allocations;                // the allocator's count of requests before it
    const rbl_stereo_frame *mix;

    // These are used only in the judged pass.
    rbl_reference_mix reference;
    rbl_audio_judge judge;
    rbl_analyser *analyser;
    double faded_power; // summed over the frames so far
};

static rbl_status open_solver(rbl_trial_state *self) {
    return rbl_audio_open(&self->solver, (const rbl_audio_algorithm *)self->job->algorithm,
                          self->workload.problem, &self->job->context);
}

static void prepare_frame(rbl_trial_state *self, size_t frame) {
    self->first_sound += self->sound_count;
    self->sound_count = rbl_sounds_of_frame(&self->workload, self->first_sound, (uint32_t)frame);
    self->allocations = self->job->context.memory->requests;
}

static rbl_status limit_and_mix(rbl_trial_state *self, G_GNUC_UNUSED size_t frame) {
    const rbl_sound *sounds = self->workload.sounds + self->first_sound;
    const rbl_status status = rbl_audio_limit(&self->solver, sounds, self->sound_count);
    rbl_meter_lap(self->meter);
    self->mix = rbl_audio_mix(&self->solver);
    return status;
}

static char *judge_frame(rbl_trial_state *self, G_GNUC_UNUSED size_t frame) {
    rbl_audio_judge *judge = &self->judge;
    char *fault = rbl_audio_judge_frame(judge, &self->solver, self->sound_count, self->mix);
    if (fault || self->job->context.memory->requests != self->allocations) {
        return fault ? fault : g_strdup("it allocates memory");
    }
    rbl_meter_record(self->meter, "peak_voices", judge->peak_voices);
    rbl_meter_record(self->meter, "mean_voices", judge->mean_voices);
    rbl_meter_record(self->meter, "voices_cut", judge->cuts);
    rbl_analyser_add(self->analyser, self->mix);
    self->faded_power += judge->unfaded_power + rbl_faded_power(judge->bank, &self->solver.order);
    return NULL;
}

static uint64_t digest_of(const rbl_stereo_frame *mix, uint32_t live_count) {
    return XXH3_64bits_withSeed(mix, sizeof *mix, live_count);
}

static uint64_t digest(rbl_trial_state *self) {
    const bool idle = self->solver.live_count == 0 && rbl_is_silent(self->mix);
    return idle ? self->idle_digest : digest_of(self->mix, self->solver.live_count);
}

static void end_judging(rbl_trial_state *self, bool completed) {
    g_auto(rbl_mix_analysis) mix = rbl_analyser_finish(self->analyser);
    g_autofree char *fault = completed ? rbl_audio_judge_end(&self->judge) : NULL;
    if (fault) {
        rbl_meter_fail(self->meter, RBL_VERDICT_WRONG, "step %u: %s", self->judge.frames, fault);
    } else if (completed) {
        const rbl_sound_losses losses =
            rbl_count_losses(&self->workload, &self->reference, &self->judge);
        const double clicks = self->faded_power * rbl_click_of_fade(self->judge.fade);
        rbl_audio_record_totals(self->meter, &mix, &self->reference, losses, clicks);
        if (self->job->exact && losses.not_whole > 0) {
            rbl_meter_fail(self->meter, RBL_VERDICT_WRONG,
                           "it claims to be exact, but %u of the %u sounds were not heard whole",
                           losses.not_whole, self->judge.given);
        }
        if (mix.samples) {
            rbl_audio_snapshot_outcome(&self->judge, &mix, self->job->outcome);
        }
    }
    rbl_audio_judge_clear(&self->judge);
    rbl_reference_mix_clear(&self->reference);
}

static void close_solver(rbl_trial_state *self) { rbl_audio_close(&self->solver); }

static const rbl_trial_hooks HOOKS = {.open = open_solver,
                                      .prepare = prepare_frame,
                                      .step = limit_and_mix,
                                      .judge = judge_frame,
                                      .digest = digest,
                                      .finish = end_judging,
                                      .close = close_solver};

static void begin_judging(rbl_trial_state *self, const rbl_audio_case *subject,
                          double snapshot_limit) {
    const rbl_job *job = self->job;
    const rbl_audio_workload *workload = &self->workload;
    const bool stores = (double)job->steps * RBL_FRAME_SIZE / RBL_SAMPLE_RATE <= snapshot_limit;
    self->reference = rbl_reference_mix_new(workload, job->context.threads, stores && job->problem);
    self->analyser = rbl_analyser_new(self->reference.gain, stores);

    // Whatever caps a limiter declares, only `unlimited` may exceed the voice budget.
    const uint32_t budget = workload->problem->voices;
    rbl_voice_caps caps =
        rbl_audio_caps((const rbl_audio_algorithm *)job->algorithm, budget, &job->context);
    if (job->algorithm != &rbl_audio_unlimited.about) {
        caps.voices = MIN(caps.voices, budget);
    }
    self->judge = rbl_audio_judge_new(workload->problem, caps, workload->sounds, workload->count);
    rbl_meter_record(self->meter, "events", subject->timeline.events);
    rbl_meter_record(self->meter, "sounds", workload->count);
    if (job->problem) {
        rbl_audio_snapshot_problem(subject, stores ? &self->reference : NULL, job->problem);
    }
}

static void run_trial(const rbl_job *job, rbl_meter *meter, const rbl_audio_case *subject,
                      const rbl_bank *bank) {
    const rbl_audio_settings *given = job->scenario->settings->fields;
    const rbl_sound_timeline *timeline = &subject->timeline;
    const rbl_audio_problem problem = {.bank = bank,
                                       .voices = given->voices,
                                       .fade = (uint32_t)lround(given->fade * RBL_SAMPLE_RATE),
                                       .most_live = timeline->most_live,
                                       .scalar_mixer = given->scalar_mixer,
                                       .debris_priority = timeline->debris_priority};
    rbl_trial_state self = {.job = job,
                            .meter = meter,
                            .workload = {.problem = &problem,
                                         .sounds = &g_array_index(timeline->sounds, rbl_sound, 0),
                                         .count = timeline->sounds->len,
                                         .frames = (uint32_t)job->steps},
                            .idle_digest = digest_of(&RBL_SILENT_FRAME, 0)};
    if (job->judged) {
        begin_judging(&self, subject, given->snapshot_limit);
    }
    rbl_trial_loop(job, meter, &HOOKS, &self);
}

// The bank is the same for every limiter, so it is built outside the setup.
static void run(const rbl_job *job, rbl_meter *meter) {
    g_autoptr(rbl_audio_case) subject = rbl_audio_case_new(job->scenario->settings, NULL);
    g_assert(subject);
    const GArray *cues = subject->timeline.cues;
    rbl_memory memory = {0};
    rbl_bank bank;
    const rbl_status status =
        rbl_bank_build(&bank, &g_array_index(cues, rbl_cue, 0), cues->len, &memory);
    rbl_require_memory(status != RBL_OUT_OF_MEMORY);
    if (status == RBL_OK) {
        run_trial(job, meter, subject, &bank);
    } else {
        rbl_meter_fail(meter, RBL_VERDICT_SKIPPED, "a cue is too long or too sharp for the mixer");
    }
    rbl_bank_release(&bank, &memory);
}

const rbl_family rbl_audio_family = {
    .schema = &rbl_audio_schema,
    .summary = "which of a collapse's sounds get a voice",
    .metrics = METRICS,
    .metric_count = RBL_COUNT(METRICS),
    .error_metric = "spectral_distance",
    .error_floor = "spectral_floor",
    .tolerances = TOLERANCES,
    .tolerance_count = RBL_COUNT(TOLERANCES),
    .role_of = role_of,
    .charted = "spectral_distance,loudness_error,onsets_missed,limiter_ms,mixer_ms",
    .stages = "limiter_ms,mixer_ms",
    .algorithm_at = algorithm_at,
    .run = run,
    .sketch = rbl_audio_sketch,
    .given_heading = "every sound, in other phases",
    .pictures = RBL_AUDIO_PICTURES,
    .has_picture = rbl_audio_has_snapshot,
    .export_files = rbl_audio_export,
    .export_formats = RBL_AUDIO_EXPORT_FORMATS,
};
