#pragma once
typedef double length;
