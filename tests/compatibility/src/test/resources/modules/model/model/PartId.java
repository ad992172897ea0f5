package model;

public record PartId(long value) {}
