package dev.lading.engine;

import java.util.concurrent.atomic.LongAdder;

/**
 * What the checks of one file share.
 *
 * @param replay whether the file holds rows that were rejected before
 * @param roundings counts the values that are rounded to a declared scale
 */
record Reading(Rules rules, Spellings spellings, boolean replay, LongAdder roundings) {}
