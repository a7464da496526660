#pragma once

struct Table {
#ifndef NDEBUG
  long checks = 0;
#endif
  long size = 0;

  void add();
};
