package dev.lading.load;

import dev.lading.engine.Scratch;
import dev.lading.project.Project;
import dev.lading.storage.Storage;
import java.time.Instant;

/** What every step of one run shares. */
record Context(
    String runId,
    Instant startedAt,
    LoadRequest request,
    Project project,
    Storage storage,
    Warehouses warehouses,
    Scratch scratch,
    Progress progress,
    LatelyArchived archived) {}
