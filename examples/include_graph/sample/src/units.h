#pragma once
enum { bytes_in_page = 4096 };
