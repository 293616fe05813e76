package dev.lading.project;

/** Whether 03/04/2024 starts with the day or with the month. */
public enum DateOrder {
  DMY,
  MDY;

  public DateOrder other() {
    return this == DMY ? MDY : DMY;
  }
}
