// Writes a table for programs, as CSV or JSON, one cell at a time and at full precision.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *out;
    bool json;
    GPtrArray *prefixes; // what goes before each cell of a row
    size_t cells;        // written so far
} rbl_data_writer;

rbl_data_writer rbl_data_writer_begin(const char *const *headings, guint count, bool json,
                                      FILE *out);

// These write the next cell. A number that is not finite is empty in CSV, and null in JSON.
void rbl_data_writer_text(rbl_data_writer *writer, const char *text);
void rbl_data_writer_number(rbl_data_writer *writer, double number);

// The last row must be whole. This frees the writer's members.
void rbl_data_writer_end(rbl_data_writer *writer);
